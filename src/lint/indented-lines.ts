// A shortcut for `jsonLines` on JSON as SOAR lays it out, where the indentation alone tells each line's depth.
import { type JsonPath, type WantedPlace, wantedTree } from "../playbook/json.ts";

const INDENT = 4;

/** A path that is not there gets the line of what would hold it. Undefined if the layout leaves any in doubt. */
export function indentedLines(text: string, paths: JsonPath[]): number[] | undefined {
  if (!/^\{\r?\n {4}"/.test(text)) return undefined;
  const { root } = wantedTree(paths);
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
  const lines = paths.map((path) => lineOf(path, root));
  return lines.every((own) => own !== undefined) ? lines : undefined;
}

function lineOf(path: JsonPath, root: WantedPlace): number | undefined {
  let parent = root;
  for (const key of path) {
    const child = parent.children.get(String(key)) as WantedPlace;
    // Members that share their holder's line, and keys with escapes, are not seen here.
    if (child.line === 0) return parent.members > 0 && /^\w+$/.test(String(key)) ? parent.line : undefined;
    parent = child;
  }
  return parent.line;
}
