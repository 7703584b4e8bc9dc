// Runs a recorded run again here, and says where that went another way.
import type { Program } from "../../run/program.ts";
import type { RunResult } from "../../run/result.ts";
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import type { Row } from "../../soar/client.ts";
import { failuresOf } from "../expect.ts";
import type { Expectation } from "../schema.ts";
import { blocksThatLog, enteredBlocks, expectationOf, type Replayed } from "./expectation.ts";
import { callerOf } from "./instance-run.ts";
import { type Answered, functionAnswer, mocksOf } from "./mocks.ts";

export interface Difference {
  /** Its place under `expect`, or `order`. */
  at: string;
  soar: string;
  simulation: string;
}

export interface Replay {
  given: Scenario;
  expect: Expectation;
  result: RunResult;
  differences: Difference[];
}

export interface Recording {
  program: Program;
  parts: Replayed;
  /** The case, with no mocks yet. */
  given: Scenario;
  answered: Answered[];
  isRedacted(value: unknown): boolean;
}

/** An order of results goes into the test only where the usual one would not do. */
export async function replay(runner: Runner, recording: Recording): Promise<Replay> {
  const plain = await replayIn(undefined, runner, recording);
  if (plain.differences.length === 0 || !plain.result.parallel) return plain;
  const ordered = await replayIn(arrivalsIn(recording.parts), runner, recording);
  return ordered.result.status !== "error" && ordered.differences.length < plain.differences.length ? ordered : plain;
}

async function replayIn(order: string[] | undefined, runner: Runner, recording: Recording): Promise<Replay> {
  const { program, parts, answered, isRedacted } = recording;
  const mocks = answered.length > 0 ? mocksOf(answered, (value) => !isRedacted(value)) : undefined;
  const given = asWritten({ ...recording.given, mocks, order });
  const result = await runner.run(program, given);

  const added = parts.flatMap(({ run }) => run.functionRuns.filter((row) => needsMock(row, run.functionRuns, result)));
  // SOAR's name for a call may be one that the simulation does not give it.
  const kept = answered.filter(({ name }) => !result.mistakes?.some(({ path }) => path[1] === name));
  if (added.length > 0 || kept.length < answered.length) {
    const functionRuns = (run: Replayed[0]["run"]) => run.functionRuns.filter((row) => !added.includes(row));
    const rest = parts.map(({ code, run }) => ({ code, run: { ...run, functionRuns: functionRuns(run) } })) as Replayed;
    return replayIn(order, runner, { ...recording, parts: rest, answered: [...kept, ...added.map(functionAnswer)] });
  }

  const expect = asWritten(expectationOf(parts, result, isRedacted));
  return { given, expect, result, differences: differencesOf(parts, expect, result) };
}

/**
 * A function runs for real, unless the repository lacks it or it needs the instance's REST API. One that failed there is
 * still left to run if it can, since a mock cannot raise.
 */
function needsMock({ name }: Row, all: Row[], { unmocked }: RunResult): boolean {
  const hasFailed = all.some((row) => row.name === name && row.status !== "success");
  return unmocked.some(
    ({ kind, block }) => block === name && (kind === "function" || (kind === "request" && !hasFailed)),
  );
}

/** With no key that is undefined. */
function asWritten<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

function differencesOf([top]: Replayed, expect: Expectation, result: RunResult): Difference[] {
  if (result.status === "error")
    return [{ at: "status", soar: String(expect.status), simulation: `error: ${result.message}` }];
  const differences = failuresOf(expect, result).map(({ at, expected, got }) => ({
    at: (at[0] === "ran" || at[0] === "not_run" ? at.slice(0, 1) : at).join("."),
    soar: expected,
    simulation: got,
  }));
  const logging = blocksThatLog(top.code);
  const soar = enteredBlocks(top)?.join(" → ");
  const simulation = result.blocks.filter((block) => logging.includes(block)).join(" → ");
  const hasSameBlocks = !differences.some(({ at }) => at === "ran" || at === "not_run");
  return soar && soar !== simulation && hasSameBlocks
    ? [...differences, { at: "order", soar, simulation }]
    : differences;
}

/** The blocks whose actions and children came back, by when they last did. */
function arrivalsIn(parts: Replayed): string[] {
  const arrivals = parts.flatMap(({ code, run }) =>
    [
      ...run.actions,
      ...run.children.map((child) => ({ name: callerOf(child), closed: String(child.update_time) })),
    ].filter(({ name }) => Object.hasOwn(code.functions, name)),
  );
  const names = arrivals.toSorted((a, b) => b.closed.localeCompare(a.closed)).map(({ name }) => name);
  return [...new Set(names)].reverse();
}
