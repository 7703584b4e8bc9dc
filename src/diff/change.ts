// A diff is data: a list of these. Printing, drawing and applying are separate consumers.
import type { Hunk } from "../platform/hunks.ts";
import type { FieldClass } from "../playbook/field-classes.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Block, Edge } from "../playbook/schema.ts";

/** What a change is about. A change with no block is to a setting of the playbook, or to code outside any block. */
export interface Subject {
  /** The function name, as it is after the change. */
  block?: string;
  type?: string;
  /** The id after the change or, for a removed block, before it. */
  id?: string;
}

export type Change = Subject & {
  impact: FieldClass;
  /** In words, without the subject. Names and values stand between backticks. */
  message: string;
  hunks?: Hunk[];
} & (
    | { kind: "added"; node: Block; edges: Edge[] }
    | { kind: "removed" }
    | { kind: "renamed" | "renumbered"; before: string; after: string }
    | { kind: "moved"; x: Block["x"]; y: Block["y"] }
    /** `path` starts at the block or, for a setting, at the document. */
    | { kind: "field"; path: JsonPath; before: unknown; after: unknown }
    /** The edges that now leave the block. */
    | { kind: "flow"; edges: Edge[] }
    /** A change of the Python that the graph does not account for. */
    | { kind: "python"; function: string }
    /** Hand-written code ignores what the canvas shows. */
    | { kind: "no-effect" }
    /** A block's platform calls changed places. Other keys may, to no effect. */
    | { kind: "call-order" | "key-order" }
    /** The JSON of a custom function or classic playbook. */
    | { kind: "text" }
  );

export type DiffStatus = "same" | "layout" | "notes" | "behaviour" | "added" | "removed";

export function subjectOf({ id, type, data }: Block): Subject {
  return { block: data.functionName, type, id };
}

export function statusOf(changes: Change[]): DiffStatus {
  const has = (impact: FieldClass) => changes.some((change) => change.impact === impact);
  if (has("behaviour")) return "behaviour";
  if (has("notes")) return "notes";
  return has("layout") || has("bookkeeping") ? "layout" : "same";
}
