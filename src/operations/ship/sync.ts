// What pull, status and push take, and how their answers read.
import * as z from "zod";
import { changeLines } from "../../diff/text.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import { ExitCode } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { type Sync, type SyncEntry, syncTarget } from "../../ship/sync.ts";
import { notPassedLines } from "../../testing/result-text.ts";
import { tallyOf } from "../batch.ts";

export type SyncReport = ReturnType<typeof reportOf>;

export function reportOf(sync: Sync, playbooks: SyncEntry[]) {
  return { ...syncTarget(sync), playbooks };
}

export function reportExitCode({ playbooks }: SyncReport): ExitCode {
  return Math.max(ExitCode.ok, ...playbooks.map(({ exitCode }) => exitCode ?? ExitCode.ok)) as ExitCode;
}

export function reportText({ instance, repository, playbooks }: SyncReport, style: Style): string {
  const tally = tallyOf(playbooks) || "nothing to sync";
  // What went wrong comes last, where a long list does not bury it.
  const shown = playbooks
    .filter(({ status }) => status !== "same" && status !== "unchanged")
    .toSorted((a, b) => (a.exitCode ?? 0) - (b.exitCode ?? 0));
  const lines = shown.flatMap((entry) => linesOf(entry, style));
  return [...lines, style.bold(`${repository} on ${instance}: ${tally}`)].join("\n");
}

function linesOf(
  { path, status, message, changes = [], findings = [], tests = [], saved, exitCode }: SyncEntry,
  style: Style,
): string[] {
  const details = [
    ...changeLines(changes, style),
    ...findings.map((finding) => findingLine(finding, style)),
    ...notPassedLines(tests, style),
    ...(saved ? [style.dim(`what it replaced is in ${saved}`)] : []),
  ];
  const painted = (exitCode ? style.bad : style.good)(status);
  const heading = status === "error" ? `${painted} ${message}` : `${path}: ${painted}${message ? `: ${message}` : ""}`;
  return [heading, ...details.map((line) => `  ${line}`)];
}

export const repo = z.string().optional().describe("The repository in SOAR. Default: the one synced before, or local.");

export const localPaths = z.array(z.string()).default([]).describe("Files or a folder. Default: the current folder.");
