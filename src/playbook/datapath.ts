// The one datapath parser. Literals share fields with datapaths, so a datapath is known by its keyword, never by a colon.

export type DatapathKind =
  | "artifact"
  | "container"
  | "finding"
  | "playbook_input"
  | "action_result"
  | "custom_function_result"
  | "code_output"
  | "formatted_data"
  | "playbook_output"
  | "custom_list"
  | "keyword_argument"
  | "playbook";

export interface Datapath {
  text: string;
  kind: DatapathKind;
  /** The block that produced the data, when the path names one. */
  block?: string;
  /** Set for `filtered-data:BLOCK:condition_N:...`; `condition` counts from 1. */
  filter?: { block: string; condition: number };
  /** What follows the keyword, such as `data.*.ip` or `*.cef.url`. */
  path: string;
}

const FILTERED = /^filtered-data:([^:]+):condition_(\d+):(.*)$/s;
const ROOTED = /^(artifact(?=:\*)|container|finding|playbook_input|custom_list|keyword_argument|playbook):(.*)$/s;
const PRODUCED =
  /^([^:\s]+):(?:(action_result|custom_function_result|formatted_data)(?:\.|$)|(custom_function|playbook_output|playbook_input|artifact):)(.*)$/s;

/** Undefined means that the value is a literal. */
export function parseDatapath(text: unknown): Datapath | undefined {
  if (typeof text !== "string" || !text.includes(":")) return undefined;
  const filtered = FILTERED.exec(text);
  const source = filtered ? (filtered[3] as string) : text;
  const filter = filtered ? { block: filtered[1] as string, condition: Number(filtered[2]) } : undefined;

  const rooted = ROOTED.exec(source);
  if (rooted) return { text, kind: rooted[1] as DatapathKind, filter, path: rooted[2] as string };
  const produced = PRODUCED.exec(source);
  if (!produced) return undefined;
  const keyword = produced[2] ?? produced[3];
  const kind = (keyword === "custom_function" ? "code_output" : keyword) as DatapathKind;
  return { text, kind, block: produced[1], filter, path: produced[4] as string };
}
