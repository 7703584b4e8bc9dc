// Where a saved `.py` differs from the graph's, function by function.
import { splitAtFunctions, topLevelStatements } from "../languages/python/outline.ts";
import { type Hunk, hunksBetween } from "../platform/hunks.ts";
import { lineAt, shorten } from "../platform/text.ts";
import { normalisePython } from "../playbook/seal.ts";
import type { Section } from "./compile.ts";

export interface Difference {
  /** `extra` is only in the Python, `missing` only in the graph. */
  kind: "changed" | "extra" | "missing" | "moved";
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
}

export function differencesBetween(sections: Section[], python: string): Difference[] {
  // Two blocks can share a name, so each name has a queue.
  const unmatched = new Map<string, Section[]>();
  for (const section of sections) unmatched.set(section.name, [...(unmatched.get(section.name) ?? []), section]);
  const differences: Difference[] = [];
  const matched: Section[] = [];
  let line = 1;
  const add = (kind: Difference["kind"], name: string, saved: string, section?: Section) => {
    const hunks = hunksBetween(normalisePython(section?.text ?? ""), normalisePython(saved));
    for (const hunk of hunks) hunk.newStart += line - 1;
    const firstChange = hunks[0] ? hunks[0].newStart + hunks[0].lines.findIndex((text) => text[0] !== " ") : line;
    differences.push({ kind, name, section, saved, line: firstChange, hunks });
  };

  for (const { name, text } of splitAtFunctions(python, (name) => name !== "" && unmatched.has(name))) {
    const section = unmatched.get(name)?.shift();
    if (section) matched.push(section);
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
  const moved = differences.length === 0 && matched.find((section, at) => section !== sections[at]);
  if (moved)
    differences.push({
      kind: "moved",
      name: moved.name,
      section: moved,
      saved: "",
      line: lineAt(python, python.indexOf(`def ${moved.name}(`)),
      hunks: [],
    });
  return differences;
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

const WORD = /"""(?:[^"\\]|\\.)*"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+(?:\[\d+\])?|\s+|./g;
const MAX_QUOTED = 3;

/** Says what differs, quoting the values, and what the editor's next save does about it. */
export function describeDifference({ kind, name, hunks }: Difference, { withValues = true } = {}): string {
  if (kind === "missing") return `the Python lacks the function ${name}; the editor's next save would add it`;
  if (kind === "moved") return `the function ${name} is out of order; the editor's next save would move it back`;
  if (kind === "extra") {
    const what = name
      ? `the function ${name}`
      : withValues
        ? `\`${shorten(hunks[0]?.lines[0]?.slice(1) ?? "", 80)}\``
        : "some code";
    return `${what} is only in the Python; the editor's next save would drop it`;
  }
  const changes = withValues
    ? hunks.flatMap(({ lines }) => describeLines(lines))
    : ["the files differ here (not quoted, since they hold a secret)"];
  const more = changes.length > MAX_QUOTED ? ` (and ${changes.length - MAX_QUOTED} more)` : "";
  return `${changes.slice(0, MAX_QUOTED).join(", and ")}${more}; the editor's next save would follow the graph`;
}

function describeLines(lines: string[]): string[] {
  const side = (mark: string) =>
    lines.filter((line) => line[0] === mark && line.length > 1).map((line) => line.slice(1));
  const [graph, python] = [side("-"), side("+")];
  if (graph.length + python.length === 0) return ["the blank lines differ"];
  return Array.from({ length: Math.max(graph.length, python.length) }, (_, at) => {
    const [ours, theirs] = differingWords(graph[at] ?? "", python[at] ?? "");
    if (ours && theirs) return `the graph has \`${ours}\` but the Python has \`${theirs}\``;
    if (ours || theirs) return `only the ${ours ? "graph" : "Python"} has \`${ours || theirs}\``;
    return "the spacing differs";
  });
}

/** What remains of two lines without the words that they start and end with in common. */
function differingWords(a: string, b: string): string[] {
  const [left, right] = [a.match(WORD) ?? [], b.match(WORD) ?? []] as [string[], string[]];
  while (left.length > 0 && left.at(-1) === right.at(-1)) {
    left.pop();
    right.pop();
  }
  let start = 0;
  while (start < left.length && left[start] === right[start]) start += 1;
  const [ours = "", theirs = ""] = [left, right].map((words) => words.slice(start).join("").trim());
  // Inside a long string, start just before the first character that differs.
  let shared = 0;
  while (shared < ours.length && ours[shared] === theirs[shared]) shared += 1;
  return [ours, theirs].map((text) => shorten(shared > 60 ? `…${text.slice(shared - 30)}` : text, 120));
}
