// A change that is made in a playbook's graph and in the text of its Python alike, so that no hand edit is compiled away.
import type { JsonObject } from "../platform/json.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** A file, or a piece of code in a graph. */
export interface CodePiece {
  text: string;
  /** The block whose own function it is, or is part of. */
  block?: Block;
}

export interface TextChange {
  /** Each changes its document in place, but for the code in it, and is called before `code`. */
  graph(playbook: Playbook): void;
  classic(document: JsonObject): void;
  function?(document: JsonObject): void;
  /** The pieces are one file, or all that one graph holds. */
  code(pieces: CodePiece[]): string[];
}
