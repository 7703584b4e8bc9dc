// Runs the tests of many playbooks, and keeps of each run only what a report needs.
import { Mistakes } from "../author/mistakes.ts";
import { type Failure as FileFailure, failureOf } from "../project/batch.ts";
import { Programs } from "../project/programs.ts";
import type { Program } from "../run/program.ts";
import type { RunResult } from "../run/result.ts";
import type { Runner } from "../run/runner.ts";
import type { Scenario } from "../run/scenario.ts";
import type { SourceContext } from "../sources/context.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { loadPair } from "../sources/load.ts";
import { isHalf, type Pair } from "../sources/pair.ts";
import { type CoverageReport, CoverageTally, percentOf } from "./coverage.ts";
import { runTest, type TestOptions, type Verdict } from "./run-test.ts";
import type { Suite } from "./select.ts";
import type { WrittenTest } from "./test-file.ts";

export interface TestResult {
  name: string;
  status: Verdict["status"];
  file: string;
  line: number;
  /** With `error`: why it could not be judged. */
  message?: string;
  failures?: { at: string; line: number; expected: string; got: string }[];
  /** With `fail`: the path taken, and what may explain it. */
  blocks?: string[];
  hints?: string[];
  order?: Scenario["order"];
}

export interface SuiteResult {
  path: string;
  name: string;
  status: Verdict["status"];
  /** Why some of its tests could not be run. */
  message?: string;
  bug?: true;
  tests: TestResult[];
  coverage: CoverageReport;
  /** The kinds of coverage that fall short of the least that was asked for. */
  below_minimum?: string[];
}

export interface SuiteOptions extends TestOptions {
  /** A percentage. */
  minCoverage?: number;
  /** Is shown each run, which is otherwise let go. */
  onRun?(run: TestRun): void;
  /** Other contents to run for a pair. */
  instead?(pair: Pair): Pair | undefined;
}

export interface TestRun {
  result: TestResult;
  program: Program;
  given: unknown;
  run: RunResult;
}

/** Enough to keep Python busy while the next files are read, and few enough to keep memory flat. */
const TESTS_IN_HAND = 48;
const NOTHING = { covered: 0, total: 0, missed: [] };

/** `lcov` is empty without the option `lines`. */
export async function runSuites(
  suites: Suite[],
  runner: Runner,
  context: SourceContext,
  options: SuiteOptions = {},
): Promise<{ playbooks: SuiteResult[]; lcov: string }> {
  const { onRun, instead, ...testOptions } = options;
  const programs = new Programs(context, instead);
  const total = suites.reduce((sum, { tests }) => sum + tests.length, 0);
  const inHand: Promise<unknown>[] = [];
  const results: Promise<{ result: SuiteResult; lcov?: string }>[] = [];
  let done = 0;
  for (const suite of suites) {
    const program = suite.tests.length === 0 ? undefined : await programOf(suite, programs);
    if (!program || "status" in program) {
      results.push(Promise.resolve({ result: notRun(suite, program) }));
      continue;
    }
    const tally = new CoverageTally(program);
    const tests: Promise<TestResult>[] = [];
    for (const test of suite.tests) {
      if (inHand.length >= TESTS_IN_HAND) await inHand.shift();
      const running = verdictOn(test, program, runner, testOptions).then((verdict) => {
        tally.add(verdict.run?.coverage[0]);
        context.progress?.(++done, total, test.name);
        const result = resultOf(test, verdict);
        if (verdict.run) onRun?.({ result, program, given: test.read().given, run: verdict.run });
        return result;
      });
      tests.push(running);
      inHand.push(handled(running));
    }
    results.push(handled(Promise.all(tests).then((tests) => summed(suite, tests, tally, context, options))));
  }
  const all = await Promise.all(results);
  return { playbooks: all.map(({ result }) => result), lcov: all.map(({ lcov }) => lcov ?? "").join("") };
}

/** For a promise that is awaited only later, or never if an earlier one is rejected. */
function handled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

function programOf({ path }: Suite, programs: Programs): Promise<Program | FileFailure> {
  return programs.at(path).catch((error) => failureOf(error, path));
}

async function verdictOn(test: WrittenTest, program: Program, runner: Runner, options: TestOptions): Promise<Verdict> {
  try {
    return await runTest(runner, program, test.read(), options);
  } catch (error) {
    if (!(error instanceof Mistakes)) throw error;
    return { status: "error", failures: [], mistakes: error.list };
  }
}

function resultOf(test: WrittenTest, { status, failures, mistakes, run, order }: Verdict): TestResult {
  const result = { name: test.name, status, file: test.file, line: test.lineOf(), order };
  if (status === "pass") return result;
  if (status === "error" || !run)
    return { ...result, message: mistakes.length > 0 ? test.describe(mistakes) : run?.message };
  return {
    ...result,
    failures: failures.map(({ at, ...rest }) => ({ at: at.join("."), line: test.lineOf(["expect", ...at]), ...rest })),
    blocks: run.blocks,
    hints: hintsFrom(run),
  };
}

function hintsFrom({ message, exception, stalled, unmocked, assumed }: RunResult): string[] {
  return [
    ...(message && !exception ? [message] : []),
    ...stalled.map(({ block, message }) => `${block}: ${message}`),
    ...unmocked.map(({ block, message }) => `${block} has no mock: ${message}`),
    ...assumed.map(({ block, message }) => `${block} rests on a guess about SOAR: ${message}`),
  ];
}

function summed(
  suite: Suite,
  tests: TestResult[],
  tally: CoverageTally,
  { workspace }: SourceContext,
  { lines, minCoverage = 0 }: SuiteOptions,
): { result: SuiteResult; lcov?: string } {
  const { path, name, failures } = suite;
  const { coverage, lcov } = lines
    ? tally.fullReport(isHalf(path) ? loadPair(pairOnDisk(path, workspace)) : undefined)
    : { coverage: tally.report(), lcov: undefined };
  const below = Object.entries(coverage).flatMap(([kind, share]) => (percentOf(share) < minCoverage ? kind : []));
  const has = (status: Verdict["status"]) => tests.some((test) => test.status === status);
  const status = has("error") ? "error" : has("fail") || below.length > 0 ? "fail" : "pass";
  const shortfall = below.length > 0 && { below_minimum: below };
  return { result: { path, name, status, ...together(failures), tests, coverage, ...shortfall }, lcov };
}

function notRun({ path, name, tests, failures }: Suite, unreadable: FileFailure | undefined): SuiteResult {
  return {
    path,
    name,
    status: "error",
    ...together(unreadable ? [...failures, unreadable] : failures),
    tests: tests.map((test) => ({ name: test.name, status: "error", file: test.file, line: test.lineOf() })),
    coverage: { blocks: NOTHING, branches: NOTHING },
  };
}

function together(failures: FileFailure[]): Partial<FileFailure> {
  if (failures.length === 0) return {};
  return Object.assign({}, ...failures, { message: failures.map(({ message }) => message).join("\n") });
}
