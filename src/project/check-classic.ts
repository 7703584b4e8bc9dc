// A classic playbook is checked as one piece of Python, so its findings learn their blocks afterwards.
import { splitAtFunctions } from "../languages/python/outline.ts";
import type { Files, Finding } from "../lint/rule.ts";
import { blockFunctionsOf } from "../run/program.ts";

export function withClassicBlocks(findings: Finding[], { python, pythonPath }: Files): Finding[] {
  if (python === undefined || findings.length === 0) return findings;
  const owners = new Map(Object.entries(blockFunctionsOf(python)));
  const blocksByLine = splitAtFunctions(python, () => true).flatMap(({ name, text }) =>
    (text.match(/\n|[^\n]$/g) ?? []).map(() => owners.get(name)?.block ?? null),
  );
  return findings.map((finding) =>
    finding.file === pythonPath && finding.block === null
      ? { ...finding, block: blocksByLine[finding.line - 1] ?? null }
      : finding,
  );
}
