// The results of tests, as a person reads them.
import { type Style, table } from "../platform/terminal.ts";
import { count, shorten } from "../platform/text.ts";
import { percentOf, type Share } from "./coverage.ts";
import type { SuiteResult, TestResult } from "./run-suites.ts";

const FAILURES_SHOWN = 10;

const indented = (lines: string[]) => lines.flatMap((text) => text.split("\n")).map((line) => `  ${line}`);

/** A line for the playbook, and more only for what went wrong. */
export function suiteLines(suite: SuiteResult, style: Style): string[] {
  const { path, status, message, tests } = suite;
  const problems = [message, shortfallOf(suite)].flatMap((text) => text ?? []);
  const mark = (status === "pass" ? style.good : style.bad)(status.padEnd(5));
  return [
    `${mark} ${path}  ${style.dim(count(tests.length, "test"))}`,
    ...indented([...problems, ...notPassedLines(tests, style)]),
  ];
}

export function notPassedLines(tests: TestResult[], style: Style): string[] {
  return tests
    .filter((test) => test.failures || test.message)
    .flatMap((test) => [`${style.bad("✗")} ${style.bold(test.name)}`, ...indented(detailLines(test, style))]);
}

export function detailLines(test: TestResult, style: Style): string[] {
  const { file, message, failures = [], blocks = [], hints = [], order } = test;
  const row = (label: string, text: string) => `${style.dim(label.padEnd(9))} ${text}`;
  const more = failures.length - FAILURES_SHOWN;
  return [
    ...(message ? [message] : []),
    ...failures
      .slice(0, FAILURES_SHOWN)
      .flatMap(({ at, line, expected, got }) => [
        `${file}:${line}: ${at}`,
        ...indented([row("expected", style.good(expected)), row("got", style.bad(got))]),
      ]),
    ...(more > 0 ? [`and ${count(more, "more difference")}`] : []),
    ...(blocks.length > 0 ? [row("path", shorten(blocks.join(" → "), 2000))] : []),
    ...(order === undefined
      ? []
      : [row("order", `It passes as it is written, but not given \`order: ${JSON.stringify(order)}\`.`)]),
    ...hints.slice(0, FAILURES_SHOWN).map((hint) => row("note", hint)),
  ];
}

export function shortfallOf({ below_minimum: kinds, coverage }: SuiteResult): string | undefined {
  const shares = Object.entries(coverage).filter(([kind]) => kinds?.includes(kind));
  const listed = shares.map(([kind, share]) => `${percent(share)} of its ${kind}`).join(" and ");
  return kinds && `Its tests cover ${listed}, which is below the minimum.`;
}

export function summaryLine(suites: SuiteResult[], style: Style): string {
  if (suites.length === 0) return "No test to run.";
  const tests = suites.flatMap((suite) => suite.tests);
  const having = (status: string) => tests.filter((test) => test.status === status).length;
  const tallies = [
    `${having("pass")} passed`,
    `${having("fail")} failed`,
    `${having("error")} could not run`,
    `${count(suites.filter(({ message }) => message).length, "file")} could not be read`,
    `${suites.filter((suite) => suite.below_minimum).length} below the minimum coverage`,
  ].filter((tally) => !tally.startsWith("0 "));
  return style.bold(`${count(tests.length, "test")}: ${tallies.join(", ")}`);
}

/** Empty unless lines were recorded, which is how coverage is asked for. */
export function coverageTable(suites: SuiteResult[], style: Style): string[] {
  const measured = suites.filter(({ coverage }) => coverage.lines);
  if (measured.length === 0) return [];
  const kinds = ["blocks", "branches", "lines"] as const;
  const cells = (some: SuiteResult[]) =>
    kinds.map((kind) => {
      const sum = (field: "covered" | "total") =>
        some.reduce((all, { coverage }) => all + (coverage[kind]?.[field] ?? 0), 0);
      const share = { covered: sum("covered"), total: sum("total"), missed: [] };
      return share.total === 0 ? "-" : `${percent(share).padStart(4)} ${share.covered}/${share.total}`;
    });
  const [heading = "", ...rows] = table([
    ["Coverage", "Blocks", "Branches", "Custom lines", "Not reached"],
    ...measured.map((suite) => [suite.path, ...cells([suite]), shorten(missedText(suite), 300)]),
    ...(measured.length > 1 ? [["All", ...cells(measured)]] : []),
  ]);
  return [style.bold(heading), ...rows];
}

/** Rounded down, so that 100% means all. */
const percent = (share: Share<unknown>) => `${Math.floor(percentOf(share))}%`;

function missedText({ coverage: { blocks, branches, lines } }: SuiteResult): string {
  const missed = lines?.missed ?? [];
  const ranges = missed
    .map((line, at) => (missed[at - 1] !== line - 1 ? `, ${line}` : missed[at + 1] === line + 1 ? "" : `-${line}`))
    .join("");
  return [
    ...blocks.missed,
    ...branches.missed.flatMap(({ block, branch }) =>
      blocks.missed.includes(block) ? [] : `${block} branch ${branch}`,
    ),
    ...(ranges ? [`line${missed.length > 1 ? "s" : ""} ${ranges.slice(2)}`] : []),
  ].join(", ");
}
