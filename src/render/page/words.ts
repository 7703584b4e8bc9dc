// Which words differ between two versions of a line or a value.
import { diffArrays } from "diff";

export interface Range {
  from: number;
  to: number;
}

const WORD = /[\p{L}\p{N}]+|[\s\S]/gu;
/** Texts that differ in more are not worth the search. */
const MAX_EDITS = 200;
/** Where less than this share is kept, marking the rest would tell nothing. */
const LEAST_KEPT = 0.3;

/** Undefined if the two have little in common. */
export function differingWords(before: string, after: string): [Range[], Range[]] | undefined {
  const parts = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const kept = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join("");
  if (kept.trim().length < LEAST_KEPT * Math.min(before.trim().length, after.trim().length)) return undefined;
  const rangesOf = (own: "added" | "removed", other: "added" | "removed") => {
    const ranges: Range[] = [];
    let from = 0;
    for (const part of parts.filter((part) => !part[other])) {
      const to = from + part.value.join("").length;
      const last = ranges.at(-1);
      // A single space or dot between two changed words goes with them.
      if (part[own] && last && from - last.to <= 1) last.to = to;
      else if (part[own]) ranges.push({ from, to });
      from = to;
    }
    return ranges;
  };
  return [rangesOf("removed", "added"), rangesOf("added", "removed")];
}
