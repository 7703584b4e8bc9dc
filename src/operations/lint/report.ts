// The result of `check`, in each format.
import { github } from "../../lint/formats/github.ts";
import { gitlab } from "../../lint/formats/gitlab.ts";
import { junit } from "../../lint/formats/junit.ts";
import type { Result } from "../../lint/formats/results.ts";
import { sarif } from "../../lint/formats/sarif.ts";
import { findingLines } from "../../lint/formats/terminal.ts";
import { type Finding, SEVERITIES } from "../../lint/rule.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { slashed } from "../../platform/workspace.ts";
import type { Batch, Entry } from "../../project/batch.ts";
import type { CheckResult } from "../../project/check.ts";
import { batchText } from "../batch.ts";

export const FORMATS = ["text", "json", "sarif", "github", "junit", "gitlab"] as const;

export function reportText(batch: Batch<CheckResult>, format: (typeof FORMATS)[number], style: Style): string {
  if (format === "text") return terminalText(batch, style);
  if (format === "json") return JSON.stringify(batch, null, 2);
  return { sarif, github, junit, gitlab }[format](batch.playbooks.map(resultOf));
}

function terminalText(batch: Batch<CheckResult>, style: Style): string {
  if (batch.playbooks.length === 0) return "Nothing to report.";
  const results = batch.playbooks.filter((entry) => "findings" in entry);
  const findings = results.flatMap((result) => result.findings);
  const total = (field: "fixed" | "known") => results.reduce((sum, result) => sum + (result[field] ?? 0), 0);
  const fixable = findings.filter(({ fix }) => fix).length;
  const tallies = [
    ...SEVERITIES.map((severity) =>
      count(findings.filter((finding) => finding.severity === severity).length, severity),
    ),
    `${total("fixed")} fixed`,
    `${total("known")} in the baseline`,
    `${fixable} that --fix can put right`,
  ].filter((tally) => !tally.startsWith("0 "));
  const text = batchText(batch, style, (entry) => entry.findings.flatMap((finding) => findingLines(finding, style)));
  return tallies.length > 0 ? `${text} (${tallies.join(", ")})` : text;
}

function resultOf(entry: Entry<CheckResult>): Result {
  const findings: Finding[] =
    entry.status === "error"
      ? [{ rule: "unreadable", severity: "error", message: entry.message, file: entry.path, line: 1, block: null }]
      : "findings" in entry
        ? entry.findings
        : [];
  return {
    path: slashed(entry.path),
    fails: entry.status === "error" || entry.status === "fail",
    findings: findings.map((finding) => ({ ...finding, file: slashed(finding.file) })),
  };
}
