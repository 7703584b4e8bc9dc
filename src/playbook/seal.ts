// `coa.data.hash`: evidence that the Python is as the editor, or the compiler, left it.
import { hash } from "node:crypto";
import type { Playbook } from "./schema.ts";

export type SealState = "holds" | "broken" | "absent";

export function sealOf(python: string): string {
  return hash("sha1", `${python}\n`);
}

/** Python as the editor spells it, whatever git or a text editor did to its line ends. */
export function normalisePython(python: string): string {
  const lines = python.includes("\r") ? python.replace(/\r{1,2}\n|\r/g, "\n") : python;
  let end = lines.length;
  while (lines[end - 1] === "\n") end -= 1;
  return lines.slice(0, end);
}

export function sealState({ coa: { data } }: Playbook, python: string): SealState {
  if (!data.hash) return "absent";
  const normal = normalisePython(python);
  // SOAR's converter and some old editors hash the file without adding a line end.
  const holds = (text: string) => sealOf(text) === data.hash || hash("sha1", text) === data.hash;
  return holds(normal) || (python !== normal && holds(python)) ? "holds" : "broken";
}

/** For a change that is made in the text: a seal that held is made in the same way for the new text, and any other stays. */
export function sealCarried(seal: unknown, before: string, after: string): unknown {
  for (const spelled of [normalisePython, (python: string) => python])
    for (const sealed of [sealOf, (python: string) => hash("sha1", python)])
      if (sealed(spelled(before)) === seal) return sealed(spelled(after));
  return seal;
}
