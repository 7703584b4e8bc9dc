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

type AnyBatch = Batch<{ status: string }>;

/** An unreadable file outranks a "no". */
export function batchExitCode({ playbooks }: AnyBatch, failing: string[]): ExitCode {
  if (playbooks.some(({ status }) => status === "error")) return ExitCode.badInput;
  return playbooks.some(({ status }) => failing.includes(status)) ? ExitCode.no : ExitCode.ok;
}

/** Each entry's lines, with unreadable files among them, then a count by status. */
export function batchText<Result extends { status: string }>(
  { playbooks }: Batch<Result>,
  style: Style,
  linesOf: (entry: { path: string; name: string } & Result) => string[],
): string {
  const totals = new Map<string, number>();
  const lines = playbooks.flatMap((entry) => {
    totals.set(entry.status, (totals.get(entry.status) ?? 0) + 1);
    if (entry.status === "error") return `${style.bad("error")} ${(entry as { message: string }).message}`;
    return entry.status === "classic" ? [] : linesOf(entry as Parameters<typeof linesOf>[0]);
  });
  const tally = [...totals].map(([status, total]) => `${total} ${status}`).join(", ");
  return [...lines, style.bold(`${count(playbooks.length, "playbook")}: ${tally}`)].join("\n");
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
