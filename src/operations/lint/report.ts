// The result of `check`, in each format.
import { github } from "../../lint/formats/github.ts";
import { gitlab } from "../../lint/formats/gitlab.ts";
import { junit } from "../../lint/formats/junit.ts";
import type { Result } from "../../lint/formats/results.ts";
import { sarif } from "../../lint/formats/sarif.ts";
import { findingLines } from "../../lint/formats/terminal.ts";
import { type Finding, SEVERITIES } from "../../lint/rule.ts";
import { hint } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { slashed } from "../../platform/workspace.ts";
import type { Entry } from "../../project/batch.ts";
import type { CheckBatch, CheckResult } from "../../project/check.ts";
import { tallyOf } from "../batch.ts";

export const FORMATS = ["text", "json", "sarif", "github", "junit", "gitlab"] as const;

export function reportText(batch: CheckBatch, format: (typeof FORMATS)[number], style: Style): string {
  if (format === "text") return terminalText(batch, style);
  if (format === "json") return JSON.stringify(batch, null, 2);
  return { sarif, github, junit, gitlab }[format](batch.playbooks.map(resultOf));
}

function terminalText({ playbooks: entries, functions = 0 }: CheckBatch, style: Style): string {
  if (entries.length + functions === 0) return "Nothing to report.";
  const results = entries.filter((entry) => "findings" in entry);
  const findings = results.flatMap((result) => result.findings);
  const total = (field: "fixed" | "known") => results.reduce((sum, result) => sum + (result[field] ?? 0), 0);
  const fixable = findings.filter(({ fix }) => fix).length;
  const tallies = [
    ...SEVERITIES.map((severity) =>
      count(findings.filter((finding) => finding.severity === severity).length, severity),
    ),
    `${total("fixed")} fixed`,
    `${total("known")} in the baseline`,
    hint`${fixable} that --fix can put right`,
  ].filter((tally) => !tally.startsWith("0 "));
  const lines = entries.flatMap((entry) =>
    entry.status === "error"
      ? `${style.bad("error")} ${entry.message}`
      : findingsOf(entry).flatMap((finding) => findingLines(finding, style)),
  );
  if (results.some(({ kind, status }) => kind === "classic" && status === "fail")) lines.push(classicStep());
  if (findings.some(({ scenario }) => scenario)) lines.push(replayStep());
  lines.push(...runsOf(results));
  const summary = style.bold(countsOf(entries, functions));
  return [...lines, tallies.length > 0 ? `${summary} (${tallies.join(", ")})` : summary].join("\n");
}

const classicStep = () =>
  hint`A classic playbook fails. Correct its .py, or convert it to a modern playbook in SOAR and correct that. \`soarctl check --update-baseline\` accepts today's findings.`;

const replayStep = () =>
  hint`To see one happen, use \`soarctl run PLAYBOOK --scenario JSON\`, with the JSON of its \`given\` line.`;

function runsOf(results: CheckResult[]): string[] {
  const runs = results.flatMap(({ ran }) => ran ?? []);
  const sum = (of: (ran: (typeof runs)[number]) => number) => runs.reduce((total, ran) => total + of(ran), 0);
  const total = sum(({ blocks }) => blocks.total);
  const reach = `${sum(({ blocks }) => blocks.covered)} of ${count(total, "block")}`;
  return total > 0 ? [`The runs reached ${reach}.`] : [];
}

const findingsOf = (entry: Entry<CheckResult>) => ("findings" in entry ? entry.findings : []);

/** Such as `3 playbooks: 3 pass; 2 custom functions: 1 fail, 1 pass`. */
function countsOf(entries: Entry<CheckResult>[], functions: number): string {
  const isFunction = (entry: Entry<CheckResult>) => "kind" in entry && entry.kind === "function";
  const listed = entries.filter(isFunction);
  const sound = Array.from({ length: functions - listed.length }, () => ({ status: "pass" }));
  const groups = { playbook: entries.filter((entry) => !isFunction(entry)), "custom function": [...listed, ...sound] };
  return Object.entries(groups)
    .flatMap(([noun, group]) => (group.length > 0 ? `${count(group.length, noun)}: ${tallyOf(group)}` : []))
    .join("; ");
}

function resultOf(entry: Entry<CheckResult>): Result {
  const findings: Finding[] =
    entry.status === "error"
      ? [{ rule: "unreadable", severity: "error", message: entry.message, file: entry.path, line: 1, block: null }]
      : findingsOf(entry);
  return {
    path: slashed(entry.path),
    fails: entry.status === "error" || entry.status === "fail",
    findings: findings.map((finding) => ({ ...finding, file: slashed(finding.file) })),
  };
}
