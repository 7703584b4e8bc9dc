// Where a saved `.py` differs from the graph's, function by function.

import { splitAtFunctions, topLevelStatements } from "../languages/python/outline.ts";
import { type Hunk, hunksBetween } from "../platform/hunks.ts";
import { lineAt } from "../platform/text.ts";
import { normalisePython } from "../playbook/seal.ts";
import type { Section } from "./compile.ts";
import type { Mismatch } from "./meaning/mismatches.ts";

export interface Difference {
  /** `extra` is only in the Python, `missing` only in the graph. */
  kind: "changed" | "extra" | "missing";
  /** The function's name; empty for the header, and for code outside any function. */
  name: string;
  /** What the graph gives there. Absent for extra code. */
  section?: Section;
  /** What the Python has there. */
  saved: string;
  /** In the Python. */
  line: number;
  /** From the graph's code to the Python's, numbered as in the Python. */
  hunks: Hunk[];
  /** What differs in a changed function, once its meaning has been compared. */
  causes?: Mismatch[];
  /** Only words for people differ: a description, a comment or a docstring. */
  isWording?: boolean;
}

export function differencesBetween(sections: Section[], python: string): Difference[] {
  // Two blocks can share a name, so each name has a queue.
  const unmatched = new Map<string, Section[]>();
  for (const section of sections) unmatched.set(section.name, [...(unmatched.get(section.name) ?? []), section]);
  // The functions of blocks that the graph no longer has would otherwise pass for custom code of the block above them.
  const removed = loggedNames(python);
  for (const name of loggedNames(sections.map(({ text }) => text).join(""))) removed.delete(name);
  const differences: Difference[] = [];
  let line = 1;
  const add = (kind: Difference["kind"], name: string, saved: string, section?: Section) => {
    const hunks = hunksBetween(normalisePython(section?.text ?? ""), normalisePython(saved));
    for (const hunk of hunks) hunk.newStart += line - 1;
    const firstChange = hunks[0] ? hunks[0].newStart + hunks[0].lines.findIndex((text) => text[0] !== " ") : line;
    differences.push({ kind, name, section, saved, line: firstChange, hunks });
  };

  for (const { name, text } of splitAtFunctions(
    python,
    (name) => name !== "" && (unmatched.has(name) || removed.has(name)),
  )) {
    const section = unmatched.get(name)?.shift();
    const isSame = section !== undefined && isSameCode(section, text);
    const [own = "", ...extras] = isSame || !section ? [text] : withoutExtras(text, section);
    if (!section) add("extra", name, own);
    else if (!isSame && !isSameCode(section, own)) add("changed", name, own, section);
    line += lineAt(own, own.length) - 1;
    for (const extra of extras) {
      add("extra", topLevelStatements(extra)[0]?.name ?? "", extra);
      line += lineAt(extra, extra.length) - 1;
    }
  }
  line = 1;
  for (const section of [...unmatched.values()].flat()) add("missing", section.name, "", section);
  return differences;
}

/** Each generated function starts by logging its name. */
function loggedNames(python: string): Set<string> {
  return new Set(python.match(/(?<=phantom\.debug\(["'])\w+(?=\(\) called)/g));
}

/** Blank lines after a function do not count. Nor do spaces at line ends, which editors strip, unless a string could hold them. */
function isSameCode({ text, block, role }: Section, saved: string): boolean {
  const [ours, theirs] = [normalisePython(text).trimEnd(), saved.trimEnd()];
  if (ours === theirs) return true;
  const handWritten =
    role === "header" || role === "file" ? ours.replace(/^"""\n.*\n"""/, "") : `${block?.userCode}${block?.customCode}`;
  const stripped = (code: string) =>
    code
      .split("\n")
      .map((line) => line.trimEnd())
      .join("\n");
  return !/"""|'''|\\[ \t]*\n/.test(handWritten) && stripped(ours) === stripped(theirs);
}

/** A saved section's own text, then each top-level statement that was added below it. */
function withoutExtras(saved: string, { role, text }: Section): string[] {
  if (role === "header" || role === "file") return [saved];
  // Usually nothing but the decorator and the `def` starts in the first column.
  if ((saved.match(/^[A-Za-z_]/gm) ?? []).length <= 1) return [saved];
  const own = topLevelStatements(text).length;
  const statements = topLevelStatements(saved).map((statement) => statement.text);
  // Custom code may itself start lines in the first column; the function goes on to its closing marker.
  const marker = statements.findLastIndex((statement) => statement.includes("## Custom Code End"));
  const end = Math.max(own, marker + 1);
  return [statements.slice(0, end).join(""), ...statements.slice(end)];
}
