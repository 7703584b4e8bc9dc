// What soarctl must know of one type of block. Its emitter, short form and picture are in their own layers.
import type { Check } from "../checks.ts";
import { type Condition, filledComparisons, isUnary } from "../conditions.ts";
import type { DatapathKind } from "../datapath.ts";
import type { JsonPath } from "../json.ts";

export type SlotUse = "parameter" | "template" | "condition" | "loop" | "code-input" | "child-input" | "output";

/** Is given each value, or list of values, that may be a datapath. Paths start at the block's `data`. */
export type SlotVisitor = (value: unknown, path: JsonPath, use: SlotUse, field?: string) => void;

export interface StoredTemplate {
  /** From the block's `data` to the text. */
  path: JsonPath;
  text?: string | null;
  parameters?: (string | null | undefined)[] | null;
  /** The action parameter that it is written in. */
  field?: string;
}

export interface StoredCallee {
  kind: "playbook" | "function";
  repository?: string | null;
  name: string;
}

export interface BlockDescriptor<Data> {
  /** The node's `data`. */
  shape: Check<Data>;
  /** Its width on the editor's canvas, if it is narrower than most. */
  width?: number;
  /** Whether its function has Custom Code markers. */
  hasUserCode: boolean;
  /** The argument of `phantom.completed` under which a join waits for it. */
  awaitedAs?: string;
  /** What a sentence calls it, such as "an action". */
  noun(data: Data): string;
  /** What it does, in one line. */
  describe?(data: Data): string;
  /** Whether SOAR does its work later and calls back, instead of the block calling what follows. */
  callsBack(data: Data): boolean;
  /** The kinds of datapath that can read it, the usual one first. */
  publishes(data: Data): DatapathKind[];
  visitSlots?(data: Data, visit: SlotVisitor): void;
  templates?(data: Data): StoredTemplate[];
  callee?(data: Data): StoredCallee | undefined;
}

/** Infers `Data` from the shape. */
export function blockType<Data>(descriptor: BlockDescriptor<Data>): BlockDescriptor<Data> {
  return descriptor;
}

export function visitConditions(
  conditions: Condition[] | null | undefined,
  path: JsonPath,
  use: SlotUse,
  visit: SlotVisitor,
): void {
  for (const [index, condition] of (conditions ?? []).entries()) {
    const filled = condition.type === "else" ? [] : filledComparisons(condition);
    for (const [at, comparison] of (condition.comparisons ?? []).entries()) {
      if (!filled.includes(comparison)) continue;
      visit(comparison.param, [...path, index, "comparisons", at, "param"], use);
      if (!isUnary(comparison.op)) visit(comparison.value, [...path, index, "comparisons", at, "value"], use);
    }
  }
}
