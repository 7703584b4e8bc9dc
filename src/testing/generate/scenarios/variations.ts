// The small changes to a scenario that may send its run another way.
import type { Scenario } from "../../../run/scenario.ts";
import { type PlacedUse, placedUses, type Subject } from "./fill.ts";
import { decisiveOutcomes, GOALS, isAtLimit } from "./goals.ts";
import { MOST_ROWS, type Path, valuesAt, withAnotherRow, withValue } from "./paths.ts";
import { numberFor, sampleFor } from "./samples.ts";
import { solved } from "./solve.ts";
import type { Trial } from "./trial.ts";

export interface Variation {
  /** The same for the same change to different scenarios. */
  key: string;
  /** What it may bring. With none, it is tried only when the others have left a block or branch unreached. */
  aims: string[];
  make(): Scenario | undefined;
}

const LONGEST_TEXT = 300;

export function variationsOf(trial: Trial, subject: Subject): Variation[] {
  return [...repairs(trial, subject), ...ofConditions(trial), ...ofCalls(trial, subject), ...ofCode(trial, subject)];
}

function* ofConditions(trial: Trial): Generator<Variation> {
  for (const condition of trial.events("condition")) {
    const hasLimit = condition.comparisons.some((one) => isAtLimit(one) !== undefined);
    const all = decisiveOutcomes(condition);
    for (const outcomes of all) {
      const goal = GOALS.outcomes(condition, outcomes);
      const aims = hasLimit ? [goal, GOALS.limits(condition, outcomes)] : [goal];
      for (const approach of [{ keepsFunctions: true }, {}])
        yield {
          key: `${goal} ${Object.keys(approach)}`,
          aims,
          make: () => solved(trial, condition, outcomes, approach),
        };
    }
    if (condition.kind !== "filter") continue;
    const opposite = (condition.holds ? all.at(-1) : all[0]) ?? [];
    const goal = GOALS.someRows(condition);
    yield {
      key: `${goal} ${opposite}`,
      aims: [goal],
      make: () => solved(trial, condition, opposite, { addsRow: true }),
    };
  }
}

function* ofCalls(trial: Trial, subject: Subject): Generator<Variation> {
  const { scenario, calls, run } = trial;
  for (const [block, kind] of calls) {
    // Code that is called back can ask whether the call succeeded.
    const asking = subject.functions.filter(({ name, asksSuccess }) => asksSuccess && run.blocks.includes(name));
    const aims =
      kind === "prompt" ? [GOALS.prompt(block, "expired")] : asking.flatMap(({ lines }) => linesIn(trial, lines));
    yield { key: `${block} fails`, aims, make: () => trial.set(scenario, ["mocks", block, "status"], "failed") };
    if (kind === "function" && trial.isReal(["mocks", block]))
      yield { key: `${block} is mocked`, aims: [], make: () => withValue(scenario, ["mocks", block], {}) };
  }
  for (const [at, { url }] of (scenario.http ?? []).entries())
    yield {
      key: `${url} fails`,
      aims: [],
      make: () => withValue(scenario, ["http", at, "status"], 500),
    };
  for (const path of new Map(
    trial
      .readings()
      .map(({ datapath }) => trial.pathOf(datapath) ?? [])
      .map((path) => [String(path), path]),
  ).values()) {
    if (path.length === 0 || path[2] === "status") continue;
    yield setting(trial, path, null, []);
    yield { key: `${path} twice`, aims: [], make: () => withAnotherRow(scenario, path)?.scenario };
  }
}

function* ofCode(trial: Trial, subject: Subject): Generator<Variation> {
  const uses = placedUses(trial, subject).filter(({ path }) => path.length > 1);
  const tests = new Map<string, [Path, unknown][]>();
  for (const { path, passes, lines } of uses) {
    if (!passes) continue;
    const key = `test ${lines} ${passes.test}`;
    const values = tests.get(key) ?? [];
    tests.set(key, values);
    const make = () => values.reduce((scenario, [path, value]) => trial.set(scenario, path, value), trial.scenario);
    if (values.push([path, passes.value]) === 2) yield { key, aims: linesIn(trial, lines), make };
  }
  for (const { path, tries = [], lines } of uses)
    for (const value of tries) yield setting(trial, path, value, linesIn(trial, lines));
  yield* ofLengths(trial, uses);
}

function* ofLengths(trial: Trial, uses: PlacedUse[]): Generator<Variation> {
  for (const { path, lengths, countsRows, lines, block } of uses) {
    if (!lengths) continue;
    const [old] = valuesAt(trial.scenario, path);
    const aims = linesIn(trial, lines);
    const rows = countsRows ? path : Array.isArray(old) ? [...path, "*"] : undefined;
    // Code often counts only the rows that pass a test.
    const passing = uses.find((use) => use.passes && use.block === block && String(use.path) === String(rows))?.passes;
    for (const length of lengths) {
      if (!rows && typeof old === "string" && length <= LONGEST_TEXT)
        yield setting(trial, path, old.padStart(length, "a").slice(-length), aims);
      if (!rows || length > MOST_ROWS) continue;
      for (const value of new Set([valuesAt(trial.scenario, rows)[0], passing?.value])) {
        const make = () => withRows(trial.set(trial.scenario, rows, value), rows, length);
        if (value !== undefined) yield { key: `${rows} ${JSON.stringify(value)} ${length} times`, aims, make };
      }
    }
  }
}

/** The new rows are copies of the last. A value that was only made up differs in each, since code may count distinct ones. */
function withRows(start: Scenario, path: Path, count: number): Scenario | undefined {
  const [rows] = valuesAt(start, path.slice(0, path.lastIndexOf("*")));
  if (!Array.isArray(rows)) return undefined;
  const isMadeUp = valuesAt(start, path)[0] === sampleFor(path);
  let scenario = start;
  for (let row = rows.length; row < count; row += 1) {
    const added = withAnotherRow(scenario, path);
    if (!added) return undefined;
    scenario = isMadeUp ? withValue(added.scenario, added.inRow(path), sampleFor(path, row)) : added.scenario;
  }
  return scenario;
}

/** An exception most often means that we gave a value of the wrong type. */
function* repairs(trial: Trial, subject: Subject): Generator<Variation> {
  const { exception } = trial.run;
  if (!exception?.line) return;
  const aims = linesIn(trial, subject.functions.find(({ lines: [, last] }) => last >= Number(exception.line))?.lines);
  const read = trial
    .readings()
    .flatMap((one) =>
      one.block === exception.block ? [trial.pathOf(one.datapath) ?? trial.originOf(one.values[0]) ?? []] : [],
    );
  const used = placedUses(trial, subject).flatMap(({ block, path }) => (block === exception.block ? [path] : []));
  const paths = [...new Map([...read, ...used].map((path) => [String(path), path])).values()];
  const missingKey = exception.type === "KeyError" ? /^'(.*)'$/.exec(exception.message)?.[1] : undefined;
  const changes: ((old: unknown, path: Path) => unknown)[] = [
    (old, path) => (missingKey && typeof old === "object" ? { ...old, [missingKey]: numberFor(path) } : undefined),
    (old, path) => (typeof old === "string" ? numberFor(path) : typeof old === "number" ? String(old) : undefined),
    (old) => (typeof old === "object" ? undefined : [old]),
    (old) => (typeof old === "object" ? undefined : { key: old }),
    () => [],
  ];
  for (const change of changes)
    for (const path of paths) {
      const [old] = valuesAt(trial.scenario, path);
      const value = path.length > 1 && old !== undefined ? change(old, path) : undefined;
      if (value !== undefined) yield setting(trial, path, value, aims);
    }
}

function setting(trial: Trial, path: Path, value: unknown, aims: string[]): Variation {
  const make = () => trial.set(trial.scenario, path, value);
  return { key: `${path} ${JSON.stringify(value)}`, aims, make };
}

function linesIn({ run }: Trial, [first, last] = [0, 0]): string[] {
  return (run.coverage[0]?.lines?.all ?? []).filter((line) => line >= first && line <= last).map(GOALS.line);
}
