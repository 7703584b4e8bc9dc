import { compile } from "../compile/compile.ts";
import { findDrift } from "../compile/drift.ts";
import { Graph } from "../playbook/graph.ts";
import { type JsonPath, jsonLines } from "../playbook/json.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { Files, Finding, Report, RuleSet, Subject } from "./rule.ts";

export function lint(files: Files, rules: RuleSet): Finding[] {
  const subject = files.playbook && subjectOf(files, files.playbook);
  const reports = rules.flatMap(([rule, severity]) =>
    [...(rule.checkFiles?.(files) ?? []), ...((subject && rule.check?.(subject)) ?? [])].map((report) => ({
      ...report,
      rule,
      severity: report.uncertain && severity === "error" ? "warning" : severity,
    })),
  );
  const places = reports.map(placeOf);
  const jsonPaths = places.map((place) => ("jsonPath" in place ? place.jsonPath : []));
  const lines = jsonPaths.some((path) => path.length > 0) ? jsonLines(files.json ?? "", jsonPaths) : [];
  return reports
    .map(({ rule, severity, message, block }, at): Finding => {
      const place = places[at];
      const where =
        place && "pythonLine" in place
          ? { file: files.pythonPath, line: place.pythonLine }
          : { file: files.jsonPath, line: lines[at] ?? 1 };
      return { rule: rule.name, severity, message, ...where, block: block?.data.functionName ?? null };
    })
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

function subjectOf(files: Files, playbook: Playbook): Subject {
  const drift = files.python === undefined ? undefined : findDrift(playbook, files.python);
  return { ...files, playbook, graph: new Graph(playbook), drift, compiled: drift?.compiled ?? compile(playbook) };
}

function placeOf({ at, block }: Report): { pythonLine: number } | { jsonPath: JsonPath } {
  return at ?? { jsonPath: block ? ["coa", "data", "nodes", block.id, "data", "functionName"] : [] };
}
