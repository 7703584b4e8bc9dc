// The result of `test`, in each format.
import { annotation } from "../../lint/formats/github.ts";
import { type JunitCase, junitXml } from "../../lint/formats/junit.ts";
import { PLAIN, type Style } from "../../platform/terminal.ts";
import { slashed } from "../../platform/workspace.ts";
import { coverageTable, detailLines, shortfallOf, suiteLines, summaryLine } from "../../testing/result-text.ts";
import type { SuiteResult } from "../../testing/run-suites.ts";

export const FORMATS = ["text", "github", "junit"] as const;

export function reportText(
  suites: SuiteResult[],
  { format }: { format: (typeof FORMATS)[number] },
  style: Style,
): string {
  if (format === "junit") return junitXml("soarctl test", suites.map(junitSuite));
  if (format === "github") return [...suites.flatMap(annotations), summaryLine(suites, PLAIN)].join("\n");
  const table = coverageTable(suites, style);
  return [
    ...suites.flatMap((suite) => suiteLines(suite, style)),
    ...(table.length > 0 ? ["", ...table, ""] : []),
    summaryLine(suites, style),
  ].join("\n");
}

interface Outcome extends Omit<JunitCase, "classname"> {
  line: number;
}

/** Its tests, and what is wrong beside them. */
function outcomesOf(suite: SuiteResult): Outcome[] {
  const { path, message, tests } = suite;
  const whole = (name: string, kind: "failure" | "error", text: string | undefined): Outcome[] =>
    text ? [{ name, file: slashed(path), line: 1, problem: { kind, message: text }, text }] : [];
  return [
    ...whole("the files can be read", "error", message),
    ...tests.map((test): Outcome => {
      const [first] = test.failures ?? [];
      const text = detailLines(test, PLAIN).join("\n") || (test.status === "error" ? (message ?? "") : "");
      const problem = first
        ? ({ kind: "failure", message: `${first.at}: expected ${first.expected}, got ${first.got}` } as const)
        : ({ kind: "error", message: text } as const);
      const line = first?.line ?? test.line;
      return { name: test.name, file: slashed(test.file), line, text, ...(test.status !== "pass" && { problem }) };
    }),
    ...whole("coverage", "failure", shortfallOf(suite)),
  ];
}

function junitSuite(suite: SuiteResult) {
  const name = slashed(suite.path);
  return { name, cases: outcomesOf(suite).map((outcome) => ({ ...outcome, classname: name })) };
}

function annotations(suite: SuiteResult): string[] {
  return outcomesOf(suite).flatMap(({ name, file, line, problem, text }) =>
    problem ? annotation("error", { file, line, title: name }, text) : [],
  );
}
