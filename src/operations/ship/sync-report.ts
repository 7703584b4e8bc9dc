// What pull, status and push answer.
import { changeLines, type Told } from "../../diff/text.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import type { Finding } from "../../lint/rule.ts";
import { ExitCode } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { type Comparison, type Problem, type Sync, whereOf } from "./sync.ts";

export interface Line {
  path: string;
  /** Its place in the repository: a function's starts with `custom_functions/`. */
  name: string;
  status: string;
  message?: string;
  id?: number;
  changes?: Told[];
  findings?: Finding[];
  /** The copy of what was replaced. */
  saved?: string;
  exitCode?: ExitCode;
}

export type Report = ReturnType<typeof reportOf>;

export function lineOf({ path, place, stored }: Comparison, status: string, more: Partial<Line> = {}): Line {
  return { path, name: place, status, id: stored?.id, ...more };
}

export function refusedLine(comparison: Comparison, message: string): Line {
  return lineOf(comparison, "refused", { message, exitCode: ExitCode.no });
}

export function errorLine(comparison: Comparison, problem: Problem): Line {
  return lineOf(comparison, "error", problem);
}

export function reportOf(sync: Sync, playbooks: Line[]) {
  return { ...whereOf(sync), playbooks };
}

export function reportExitCode({ playbooks }: Report): ExitCode {
  return playbooks.reduce<ExitCode>(
    (worst, { exitCode = ExitCode.ok }) => Math.max(worst, exitCode) as ExitCode,
    ExitCode.ok,
  );
}

export function reportText({ instance, repository, playbooks }: Report, style: Style): string {
  const totals = new Map<string, number>();
  for (const { status } of playbooks) totals.set(status, (totals.get(status) ?? 0) + 1);
  const tally = [...totals].map(([status, total]) => `${total} ${status}`).join(", ") || "nothing to sync";
  // What went wrong comes last, where a long list does not bury it.
  const told = playbooks
    .filter(({ status }) => status !== "same" && status !== "unchanged")
    .toSorted((a, b) => (a.exitCode ?? 0) - (b.exitCode ?? 0));
  return [...told.flatMap((line) => linesOf(line, style)), style.bold(`${repository} on ${instance}: ${tally}`)].join(
    "\n",
  );
}

function linesOf(
  { path, status, message, changes = [], findings = [], saved, exitCode }: Line,
  style: Style,
): string[] {
  const details = [
    ...changeLines(changes, style),
    ...findings.map((finding) => findingLine(finding, style)),
    ...(saved ? [style.dim(`what it replaced is in ${saved}`)] : []),
  ];
  const painted = (exitCode ? style.bad : style.good)(status);
  const heading = status === "error" ? `${painted} ${message}` : `${path}: ${painted}${message ? `: ${message}` : ""}`;
  return [heading, ...details.map((line) => `  ${line}`)];
}
