// The datapath grammar, read and printed. Literals share fields with datapaths, so a datapath is known by its keyword, never by a colon.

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

/** The kinds whose keyword is followed by a dot. The others take a colon. */
const DOTTED: DatapathKind[] = ["action_result", "custom_function_result", "formatted_data"];
const FILTERED = /^filtered-data:([^:]+):condition_(\d+):(.*)$/s;
const ROOTED =
  /^(artifact(?=:(?:\*|[\w -]+\.\w))|container|finding|playbook_input|custom_list|keyword_argument|playbook):(.*)$/s;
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

/** The text of a datapath's parts. `parseDatapath` gives them back. */
export function printDatapath({ kind, block, filter, path }: Omit<Datapath, "text">): string {
  const matches = filter ? `filtered-data:${filter.block}:condition_${filter.condition}:` : "";
  const source = `${block === undefined ? "" : `${block}:`}${kind === "code_output" ? "custom_function" : kind}`;
  return matches + source + (DOTTED.includes(kind) ? path && `.${path}` : `:${path}`);
}

/** A key, the index of an item, or `*` for each item. */
export type Step = string | number;

export function stepsOf({ path }: Datapath): Step[] {
  return path === "" ? [] : path.split(".").map((step) => (/^(0|[1-9]\d{0,8})$/.test(step) ? Number(step) : step));
}

export function firstKey(path: string): string {
  return path.split(".", 1)[0] as string;
}

/** The same datapath with something else after its keyword. */
export function withPath(datapath: Datapath, path: string): string {
  return printDatapath({ ...datapath, path });
}

export function withFirstKey(datapath: Datapath, key: string): string {
  return withPath(datapath, [key, ...stepsOf(datapath).slice(1)].join("."));
}

/** Two datapaths with the same source give the same rows. */
export function sourceOf({ kind, block, path }: Datapath): string {
  const isPort = kind === "playbook_input" || kind === "playbook_output";
  return `${block ?? ""}:${kind}:${isPort ? firstKey(path) : ""}`;
}

/** The blocks that a datapath names: its filter, then its producer. */
export function blocksNamedBy({ filter, block }: Datapath): string[] {
  return [filter?.block, block].filter((name) => name !== undefined);
}

/** The text with other names for the blocks that it names, if it is a datapath. */
export function renameInDatapath(text: string, names: ReadonlyMap<string, string>): string {
  const datapath = parseDatapath(text);
  if (!datapath || !blocksNamedBy(datapath).some((name) => names.has(name))) return text;
  const { filter, block } = datapath;
  return printDatapath({
    ...datapath,
    block: block && (names.get(block) ?? block),
    filter: filter && { ...filter, block: names.get(filter.block) ?? filter.block },
  });
}

/** The same datapath on another condition of its filter. */
export function withCondition(datapath: Datapath, condition: number): string {
  return printDatapath({ ...datapath, filter: datapath.filter && { ...datapath.filter, condition } });
}

/** What `artifact:LABEL.…` selects by, or `*` for all artifacts. */
export function artifactSelector({ path }: Datapath): string {
  return path.startsWith("*") ? "*" : firstKey(path);
}
