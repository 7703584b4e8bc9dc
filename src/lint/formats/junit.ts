// JUnit XML.
import { PLAIN } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import type { Result } from "./results.ts";
import { findingLine, scenarioLines } from "./terminal.ts";

/** XML has no way to write half of a surrogate pair, or the last two code points of a plane. */
const escaped = (text: string) =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");

export interface JunitCase {
  classname: string;
  name: string;
  file: string;
  /** Absent if it passed. */
  problem?: { kind: "failure" | "error"; message: string };
  text: string;
}

/** One test case for each playbook. */
export function junit(results: Result[]): string {
  const name = "soarctl check";
  const cases = results.map(
    ({ path, fails, findings }): JunitCase => ({
      classname: name,
      name: path,
      file: path,
      problem: fails ? { kind: "failure", message: count(findings.length, "finding") } : undefined,
      text: findings.flatMap((finding) => [findingLine(finding, PLAIN), ...scenarioLines(finding)]).join("\n"),
    }),
  );
  return junitXml(name, [{ name, cases }]);
}

export function junitXml(name: string, suites: { name: string; cases: JunitCase[] }[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals(
      name,
      suites.flatMap(({ cases }) => cases),
    )}>`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite ${totals(name, cases)}>`,
      ...cases.map(caseXml),
      "  </testsuite>",
    ]),
    "</testsuites>",
  ].join("\n");
}

function totals(name: string, cases: JunitCase[]): string {
  const having = (kind: string) => cases.filter(({ problem }) => problem?.kind === kind).length;
  return `name="${escaped(name)}" tests="${cases.length}" failures="${having("failure")}" errors="${having("error")}"`;
}

function caseXml({ classname, name, file, problem, text }: JunitCase): string {
  const body = problem
    ? `<${problem.kind} message="${escaped(problem.message)}">${escaped(text)}</${problem.kind}>`
    : text && `<system-out>${escaped(text)}</system-out>`;
  return `    <testcase classname="${escaped(classname)}" name="${escaped(name)}" file="${escaped(file)}">${body}</testcase>`;
}
