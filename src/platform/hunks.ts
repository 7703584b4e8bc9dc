import { structuredPatch } from "diff";

/** Changed lines with their context. Each line starts with `-`, `+` or a space. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** Beyond this many changed lines the search for a minimal diff turns quadratic, so the texts are shown whole. */
const MAX_EDITS = 2000;

export function hunksBetween(before: string, after: string, context = 2): Hunk[] {
  const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", { context, maxEditLength: MAX_EDITS });
  if (patch) return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
  const marked = (mark: string, text: string) =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line);
  return [{ oldStart: 1, newStart: 1, lines: [...marked("-", before), ...marked("+", after)] }];
}
