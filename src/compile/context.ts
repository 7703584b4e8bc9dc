import type { Graph } from "../playbook/graph.ts";
import type { Block } from "../playbook/schema.ts";
import type { Dialect } from "../playbook/versions/dialect.ts";
import type { Paragraph } from "./python-text.ts";

/** What an emitter knows while it writes one block's function. */
export interface BlockContext {
  block: Block;
  /** The name of the `def`. */
  name: string;
  graph: Graph;
  dialect: Dialect;
  /** The `scope=` argument, when the block sets one. */
  scope: string | undefined;
  /** Puts a dictionary's keys in the order in which the editor held them. */
  ordered(keys: string[]): string[];
}

/** Stands for the Custom Code markers and what the user wrote between them. */
export const USER_CODE: Paragraph = ["user code"];

/** Gives the paragraphs of a function's body, between its debug line and its `return`. */
export type Emitter<B extends Block> = (block: B, context: BlockContext) => Paragraph[];
