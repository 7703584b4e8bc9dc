// A shortcut for `jsonLines` on JSON as SOAR lays it out, where the indentation alone tells each line's depth.
import type { JsonPath } from "../playbook/json.ts";

interface Wanted {
  line?: number;
  children: Map<string, Wanted>;
  /** How many of its members have gone by. */
  members: number;
}

const INDENT = 4;

/** Undefined unless every path was found. */
export function indentedLines(text: string, paths: JsonPath[]): number[] | undefined {
  if (!/^\{\r?\n {4}"/.test(text)) return undefined;
  const root: Wanted = { line: 1, children: new Map(), members: 0 };
  const leaves = paths.map((path) =>
    path.reduce<Wanted>((parent: Wanted, key): Wanted => {
      const child: Wanted = parent.children.get(String(key)) ?? { children: new Map(), members: 0 };
      parent.children.set(String(key), child);
      return child;
    }, root),
  );
  const open = [root];
  let deepest = 1;
  let line = 1;
  for (let start = text.indexOf("\n") + 1; start > 0 && deepest > 0; start = text.indexOf("\n", start) + 1) {
    line += 1;
    let depth = 0;
    while (depth <= deepest && text[start + INDENT * depth] === " ") depth += 1;
    if (depth > deepest) continue;
    deepest = depth;
    const at = start + INDENT * depth;
    const parent = depth > 0 && open[depth - 1];
    if (!parent || text[at] === "}" || text[at] === "]") continue;
    const end = text[at] === '"' ? text.indexOf('"', at + 1) : at;
    const isKey = text[end + 1] === ":" && text[end - 1] !== "\\";
    const wanted = parent.children.get(isKey ? text.slice(at + 1, end) : String(parent.members));
    parent.members += 1;
    if (!wanted) continue;
    wanted.line = line;
    open[depth] = wanted;
    deepest += 1;
  }
  const lines = leaves.map((leaf) => leaf.line);
  return lines.every((own) => own !== undefined) ? lines : undefined;
}
