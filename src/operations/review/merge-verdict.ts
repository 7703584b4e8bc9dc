// The outcome of a merge, as `merge`, `merge --resolve` and git's driver report it.
import { type Choices, type Conflict, SIDES, type Three } from "../../diff/merge/conflict.ts";
import type { Merged, MergeSide } from "../../diff/merge/merge.ts";
import { InputError } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import type { Playbook } from "../../playbook/schema.ts";

export interface MergeVerdict {
  status: "merged" | "conflict";
  conflicts: Conflict[];
  settled: Conflict[];
  remarks: string[];
  /** Absent when nothing was written. */
  file?: string;
}

export async function verdictOf(merged: Merged, sides: Three<MergeSide>): Promise<MergeVerdict> {
  const { conflicts, settled, remarks } = merged;
  if (conflicts.length > 0) return { status: "conflict", conflicts, settled, remarks };
  return { status: "merged", conflicts, settled, remarks: [...remarks, ...(await newErrors(merged, sides))] };
}

/** Two sound changes can add up to a fault, such as a read of a block that no longer runs first. */
async function newErrors({ text }: Merged, sides: Three<MergeSide>): Promise<string[]> {
  if (SIDES.some((side) => sides[side].python === text.python)) return [];
  const { findingsFor } = await import("../lint/findings.ts");
  const errorsIn = async (playbook: Playbook) =>
    (await findingsFor({ playbook })).filter(({ severity }) => severity === "error");
  const errors = await errorsIn(JSON.parse(text.json));
  if (errors.length === 0) return [];
  const known = [...(await errorsIn(sides.ours.playbook)), ...(await errorsIn(sides.theirs.playbook))];
  return errors
    .filter(({ rule, block }) => !known.some((old) => old.rule === rule && old.block === block))
    .map(
      ({ rule, block, message }) =>
        `an error that neither side has, in ${block ?? "the playbook"}: ${message} [${rule}]`,
    );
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
