// How operations on many playbooks take their paths, and how their results read.
import * as z from "zod";
import { ExitCode } from "../platform/errors.ts";
import type { Style } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import type { Batch } from "../project/batch.ts";
import type { Written } from "../project/write.ts";

export const paths = z
  .array(z.string())
  .default([])
  .describe("Playbook files, archives, folders, REV:path or soar:REPO/NAME. Default: the current folder.");

/** A crash outranks an unreadable file, and that outranks a "no". */
export function batchExitCode({ playbooks }: Batch<{ status: string }>, failing: string[]): ExitCode {
  if (playbooks.some((entry) => "bug" in entry)) return ExitCode.bug;
  if (playbooks.some(({ status }) => status === "error")) return ExitCode.badInput;
  return playbooks.some(({ status }) => failing.includes(status)) ? ExitCode.no : ExitCode.ok;
}

/** Each entry's lines, with unreadable files among them, then a count by status. */
export function batchText<Result extends { status: string }>(
  { playbooks }: Batch<Result>,
  style: Style,
  linesOf: (entry: { path: string; name: string } & Result) => string[],
): string {
  const lines = playbooks.flatMap((entry) => {
    if (entry.status === "error") return `${style.bad("error")} ${(entry as { message: string }).message}`;
    return entry.status === "classic" ? [] : linesOf(entry as Parameters<typeof linesOf>[0]);
  });
  const functions = playbooks.filter((entry) => "kind" in entry && entry.kind === "function").length;
  const counts = [
    ...(functions === 0 || functions < playbooks.length ? [count(playbooks.length - functions, "playbook")] : []),
    ...(functions > 0 ? [count(functions, "custom function")] : []),
  ];
  return [...lines, style.bold(`${counts.join(" and ")}: ${tallyOf(playbooks)}`)].join("\n");
}

export function writtenText(batch: Batch<Written>, style: Style): string {
  return batchText(batch, style, (entry) => {
    if (entry.status === "refused") return [refusedLine(entry, style)];
    return [`${entry.file}: ${entry.status === "written" ? style.good(entry.status) : entry.status}`];
  });
}

export function refusedLine({ path, reason }: { path: string; reason: string }, style: Style): string {
  return `${path}: ${style.bad("refused")}: ${reason}`;
}

/** Such as `2 written, 1 refused`. */
export function tallyOf(entries: { status: string }[]): string {
  const totals = new Map<string, number>();
  for (const { status } of entries) totals.set(status, (totals.get(status) ?? 0) + 1);
  return [...totals].map(([status, total]) => `${total} ${status}`).join(", ");
}
