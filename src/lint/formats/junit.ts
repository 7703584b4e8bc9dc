// JUnit XML, with one test case for each playbook.
import { PLAIN } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import type { Result } from "./results.ts";
import { findingLine } from "./terminal.ts";

/** XML has no way to write half of a surrogate pair, or the last two code points of a plane. */
const escaped = (text: string) =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");

export function junit(results: Result[]): string {
  const cases = results.map(({ path, fails, findings }) => {
    const lines = escaped(findings.map((finding) => findingLine(finding, PLAIN)).join("\n"));
    const body = fails
      ? `<failure message="${count(findings.length, "finding")}">${lines}</failure>`
      : lines && `<system-out>${lines}</system-out>`;
    return `    <testcase classname="soarctl check" name="${escaped(path)}" file="${escaped(path)}">${body}</testcase>`;
  });
  const totals = `name="soarctl check" tests="${results.length}" failures="${results.filter(({ fails }) => fails).length}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases,
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}
