// Differences in an engineer's words.
import { firstFew, shorten } from "../platform/text.ts";
import type { Difference } from "./differences.ts";
import { THE_CUSTOM_CODE } from "./meaning/compare-sections.ts";
import type { Mismatch } from "./meaning/mismatches.ts";

const MAX_CAUSES = 3;
const MAX_QUOTED = 120;

export interface DescribedDifference extends Difference {
  message: string;
  /** For files that hold a secret, of which a quotation could show a part. */
  messageWithoutValues: string;
}

/** Functions that differ in the very same way share one entry. */
export function describeDifferences(differences: Difference[]): DescribedDifference[] {
  const byMessage = new Map<string, Difference[]>();
  for (const difference of differences) {
    const message = describeDifference(difference);
    byMessage.set(message, [...(byMessage.get(message) ?? []), difference]);
  }
  return [...byMessage].map(([message, [first, ...others]]) => {
    const names = others.map(({ name }) => name);
    const alike = others.length > 0 ? ` (likewise in ${firstFew(names, MAX_CAUSES)})` : "";
    const difference = first as Difference;
    return {
      ...difference,
      message: message + alike,
      messageWithoutValues: describeDifference(difference, false) + alike,
    };
  });
}

/** Says what differs, and what the editor's next save does about it. */
export function describeDifference({ kind, name, hunks, causes = [] }: Difference, withValues = true): string {
  if (kind === "missing") return `the Python lacks the function ${name}; the editor's next save would add it`;
  if (kind === "extra") {
    const code = withValues ? quoted(hunks[0]?.lines[0]?.slice(1) ?? "") : "some code";
    return `${name ? `the function ${name}` : code} is only in the Python; the editor's next save would drop it`;
  }
  const clauses = [
    ...new Set(causes.map((cause) => (withValues ? describeCause(cause) : `the files differ in ${cause.subject}`))),
  ];
  const more = clauses.length > MAX_CAUSES ? ` (and ${clauses.length - MAX_CAUSES} more)` : "";
  const why = withValues ? "" : " (not quoted, since they hold a secret)";
  return `${clauses.slice(0, MAX_CAUSES).join(", and ")}${more}${why}; the editor's next save would follow the graph`;
}

function describeCause({ subject, graph, python }: Mismatch): string {
  const where = `${subject === THE_CUSTOM_CODE || subject.endsWith("the file") ? "in" : "for"} ${subject}`;
  if (graph === undefined || python === undefined)
    return `${where}, only the ${graph === undefined ? "Python" : "graph"} has ${quoted(graph ?? python ?? "")}`;
  if (graph.trim() === python.trim()) return `${where}, ${quoted(graph)} is indented or read in another way`;
  // In a long value, start just before the first character that differs.
  let shared = 0;
  while (graph[shared] === python[shared]) shared += 1;
  const [ours, theirs] = [graph, python].map((text) =>
    quoted(shared > MAX_QUOTED / 2 ? `…${text.slice(shared - MAX_QUOTED / 4)}` : text),
  );
  return `${where}, the graph has ${ours} but the Python has ${theirs}`;
}

function quoted(text: string): string {
  return `\`${shorten(text.trim(), MAX_QUOTED)}\``;
}
