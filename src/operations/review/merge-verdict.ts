// The outcome of a merge, as `merge`, `merge --resolve` and git's driver report it.
import type { Choices, Conflict } from "../../diff/merge/conflict.ts";
import type { Merged } from "../../diff/merge/merge.ts";
import { InputError } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";

export interface MergeVerdict {
  status: "merged" | "conflict";
  conflicts: Conflict[];
  settled: Conflict[];
  remarks: string[];
  /** Absent when nothing was written. */
  file?: string;
}

export function verdictOf({ conflicts, settled, remarks }: Merged): MergeVerdict {
  return { status: conflicts.length > 0 ? "conflict" : "merged", conflicts, settled, remarks };
}

/** A mistyped id must not pass for a decision. */
export function assertChoicesUsed(choices: Choices, merges: Merged[]): void {
  const ids = merges.flatMap(({ conflicts, settled }) => [...conflicts, ...settled].map(({ id }) => id));
  const unknown = [...choices.keys()].find((id) => id !== "*" && !ids.includes(id));
  if (unknown !== undefined)
    throw new InputError(
      `There is no conflict "${unknown}" to settle. The conflicts are: ${ids.join(", ") || "none"}.`,
    );
}

export function verdictLines(verdict: MergeVerdict & { path: string }, style: Style): string[] {
  const { path, status, conflicts, settled, remarks, file } = verdict;
  return [
    `${path}: ${(status === "merged" ? style.good : style.bad)(status)}${file ? "" : " (nothing was written)"}`,
    ...remarks.map((remark) => `  ${remark}`),
    ...settled.map(({ id, kept }) => `  ${style.name(id)}: took ${kept}`),
    ...conflicts.map(
      ({ id, message, kept }) => `  ${style.name(id)}: ${message} ${style.dim(`[holds ${kept} for now]`)}`,
    ),
    ...(conflicts.length > 0 ? ["  Run it again with --take ID=ours or --take ID=theirs for each conflict."] : []),
  ];
}
