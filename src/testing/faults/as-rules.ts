// Faults as the reports of rules, so that configs, waivers and baselines treat them as they do any other.
import type { Code } from "../../analysis/code.ts";
import { splitAtFunctions } from "../../languages/python/outline.ts";
import type { Files, Finding, Report, RuleSet } from "../../lint/rule.ts";
import { RUN_RULES } from "../../lint/run-rules.ts";
import { waiversIn, waives } from "../../lint/waivers.ts";
import { Lines } from "../../platform/lines.ts";
import { Graph } from "../../playbook/graph.ts";
import { normalisePython } from "../../playbook/seal.ts";
import type { ShownFault } from "./find-faults.ts";

/** `said` are the static findings. A fault that one of them reports, or would but for a waiver, is left out. */
export function rulesReporting(faults: ShownFault[], said: Finding[]): RuleSet {
  const fresh = faults.filter((fault) => !said.some((finding) => isRepeated(fault, finding)));
  return RUN_RULES.flatMap(([rule, severity]): RuleSet => {
    const own = fresh.filter((fault) => fault.rule === rule.name);
    const checkFiles = (files: Files, code: Code[]) => {
      const waivers = waiversIn(files, code);
      return own.flatMap((fault) => {
        const report = reportOf(fault, files, code);
        return fault.repeats.rules.some((name) => waivers.some((waiver) => waives(waiver, name, report))) ? [] : report;
      });
    };
    return own.length > 0 ? [[{ ...rule, checkFiles }, severity]] : [];
  });
}

function isRepeated({ rule, block, line, repeats }: ShownFault, finding: Finding): boolean {
  if (!repeats.rules.includes(finding.rule)) return false;
  if (rule === "not-run" || (finding.line === line && finding.file.endsWith(".py"))) return true;
  return finding.block === block || (repeats.blocks ?? []).includes(finding.block ?? "");
}

function reportOf(fault: ShownFault, { playbook, python = "" }: Files, code: Code[]): Report {
  const { message, scenario, isGuess: uncertain } = fault;
  const block = playbook && new Graph(playbook).named(fault.block ?? "");
  const report = { message, scenario, uncertain, block, blockName: fault.block ?? undefined };
  const line = fault.line ?? (block ? undefined : firstLineOf(fault.block, python));
  if (line === undefined) return report;
  // A comment can waive a finding only in hand-written code.
  const text = new Lines(normalisePython(python)).textOf(line).trim();
  for (const snippet of code.flatMap(({ snippets }) => snippets).filter((one) => one.block === block)) {
    const { source } = snippet;
    const lines = snippet.text.split("\n").map((one) => one.trim());
    const at = "pythonLine" in source ? line - source.pythonLine : lines.indexOf(text);
    const isSure = "pythonLine" in source || at === lines.lastIndexOf(text);
    if (isSure && lines[at] === text) return { ...report, at: { snippet, line: at + 1 } };
  }
  return { ...report, at: { pythonLine: line } };
}

function firstLineOf(block: string | null, python: string): number | undefined {
  let line = 0;
  for (const { name, text } of splitAtFunctions(`\n${python}`, () => true)) {
    if (name === block) return line + Number(text.startsWith("@"));
    line += text.split("\n").length - 1;
  }
  return undefined;
}
