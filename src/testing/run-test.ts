// Runs one test, and says how it went.
import type { Mistake } from "../author/mistakes.ts";
import type { Program } from "../run/program.ts";
import type { RunResult } from "../run/result.ts";
import type { Runner, RunOptions } from "../run/runner.ts";
import type { Scenario } from "../run/scenario.ts";
import { type Failure, failuresOf, mistakesInExpectation, strayExpectations } from "./expect.ts";
import type { TestCase } from "./schema.ts";

export interface Verdict {
  status: "pass" | "fail" | "error";
  failures: Failure[];
  /** With `error`, when the test is at fault. Paths start at the test. */
  mistakes: Mistake[];
  /** The run that was judged. Absent if the test could not be run. */
  run?: RunResult;
  /** The order of results in which it failed, if it passed in its own. */
  order?: Scenario["order"];
}

export interface TestOptions extends RunOptions {
  /** Also try other orders in which parallel results could arrive. */
  otherOrders?: boolean;
}

const SHUFFLES = [1, 2, 3, 4];

/** `test.given` is the whole scenario; see `laidOver` for a file's shared one. */
export async function runTest(
  runner: Runner,
  program: Program,
  test: Pick<TestCase, "given" | "expect">,
  { otherOrders, ...options }: TestOptions = {},
): Promise<Verdict> {
  const { given = {}, expect } = test;
  const malformed = under("expect", mistakesInExpectation(expect));
  if (malformed.length > 0) return { status: "error", failures: [], mistakes: malformed };
  const run = await runner.run(program, given, options);
  const mistakes = [...under("given", run.mistakes), ...under("expect", strayExpectations(expect, program, run))];
  const verdict = judged(test, run, mistakes);
  if (verdict.status !== "pass" || !otherOrders || !run.parallel || given.order !== undefined) return verdict;

  const replays = await Promise.all(
    ordersAfter(run).map(async (order) => ({
      ...judged(test, await runner.run(program, { ...given, order }, options), []),
      order,
    })),
  );
  return replays.find(({ status }) => status !== "pass") ?? verdict;
}

function judged({ expect }: Pick<TestCase, "expect">, run: RunResult, mistakes: Mistake[]): Verdict {
  if (run.status === "error" || mistakes.length > 0) return { status: "error", failures: [], mistakes, run };
  const failures = failuresOf(expect, run);
  return { status: failures.length > 0 ? "fail" : "pass", failures, mistakes, run };
}

/** A race nearly always shows when one result comes last, so each takes that place in turn. */
function ordersAfter({ trace }: RunResult): Scenario["order"][] {
  const arrivals = new Set(trace.flatMap(({ kind, block }) => (kind === "arrive" && block) || []));
  return ["reversed", ...[...arrivals].map((block) => [block]), ...SHUFFLES];
}

function under(field: string, mistakes: Mistake[] = []): Mistake[] {
  return mistakes.map(({ path, message }) => ({ path: [field, ...path], message }));
}
