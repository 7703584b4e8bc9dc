// Tests the comparisons of a filter, decision or loop against the rows of their sources.
import { isUnary } from "../../playbook/conditions.ts";
import type { Compared, Operand } from "../result.ts";
import { parseRunDatapath, type RunDatapath } from "./classic-datapath.ts";
import { compare, type Manner } from "./compare.ts";
import { readingOf } from "./journal.ts";
import type { PlaybookRun } from "./playbook-run.ts";
import { narrowed, walk } from "./rows.ts";
import { recordsKey, recordsOf, stepsIn, type View, valuesOf } from "./sources.ts";
import { PythonError } from "./stops.ts";
import { listOf, str } from "./values.ts";

export interface Test extends View {
  conditions: unknown;
  logic: "and" | "or";
  ignoresCase: boolean;
  delimiter?: string;
}

/** What one source gave, and what of it matched. */
export interface SourceMatch {
  datapath: RunDatapath;
  total: number;
  kept: unknown[];
}

export interface Verdict {
  holds: boolean;
  comparisons: Compared[];
  sources: SourceMatch[];
}

interface Side {
  literal: unknown;
  datapath?: RunDatapath;
  /** Its place in the rows of the comparison's own source. A side from another source has none. */
  column?: number;
  values: unknown[];
}

interface Comparison {
  left: Side;
  operator: string;
  right: Side;
  holds: boolean;
}

export function evaluate(run: PlaybookRun, test: Test): Verdict {
  const comparisons = listOf(test.conditions).map(comparisonOf);
  const bySource = new Map<string, Comparison[]>();
  for (const [at, comparison] of comparisons.entries()) {
    const datapath = subjectOf(comparison);
    const key = datapath ? recordsKey(datapath) : String(at);
    bySource.set(key, [...(bySource.get(key) ?? []), comparison]);
  }
  run.isDeciding = true;
  try {
    const tested = [...bySource.values()].map((group) => testSource(run, group, test));
    const sources = tested.flatMap(({ datapath, ...match }) => (datapath ? { datapath, ...match } : []));
    if (sources.length > 1 && test.logic === "and") run.assume("other-source");
    const holds = tested.length > 0 && tested[test.logic === "and" ? "every" : "some"](({ kept }) => kept.length > 0);
    return { holds, comparisons: comparisons.map(described), sources };
  } finally {
    run.isDeciding = false;
  }
}

function comparisonOf(written: unknown): Comparison {
  if (!Array.isArray(written) || written.length < 2)
    throw new PythonError("TypeError", `a condition must be [left, operator, right], not ${str(written)}`);
  const operator = str(written[1]).trim();
  const side = (literal: unknown): Side => ({ literal, datapath: parseRunDatapath(literal), values: [] });
  return { left: side(written[0]), operator, right: side(isUnary(operator) ? null : written[2]), holds: false };
}

/** The datapath whose rows a comparison selects among. */
function subjectOf({ left, right }: Comparison): RunDatapath | undefined {
  return [left.datapath, right.datapath].find((datapath) => datapath && datapath.kind !== "custom_list");
}

/** All the comparisons on one source see the same row at a time. */
function testSource(run: PlaybookRun, comparisons: Comparison[], test: Test) {
  const manner: Manner = { ignoresCase: test.ignoresCase, assume: (id) => run.assume(id) };
  const datapath = subjectOf(comparisons[0] as Comparison);
  const records = datapath ? recordsOf(run, datapath, test) : [null];
  const own: Side[] = [];
  for (const side of comparisons.flatMap(({ left, right }) => [left, right])) {
    if (!side.datapath) side.values = [side.literal];
    else if (datapath && recordsKey(side.datapath) === recordsKey(datapath)) side.column = own.push(side) - 1;
    else side.values = valuesOf(run, side.datapath, test);
  }
  if (records.length === 0) run.assume("no-rows");

  const paths = own.map((side) => stepsIn(side.datapath as RunDatapath, records, run));
  const kept = records.flatMap((record) => {
    const rows = walk(record, paths, manner.assume);
    const matching = rows.filter(({ cells }) => {
      for (const [column, side] of own.entries()) side.values.push(cells[column]);
      const outcomes = comparisons.map((comparison) => testRow(comparison, cells, test, manner));
      return test.logic === "and" ? !outcomes.includes(false) : outcomes.includes(true);
    });
    if (matching.length === 0) return [];
    if (matching.length === rows.length || datapath?.kind === "artifact") return [record];
    run.assume("matching-items");
    return [narrowed(record, matching)];
  });
  return { datapath, total: records.length, kept };
}

function testRow(comparison: Comparison, cells: unknown[], { delimiter }: Test, manner: Manner): boolean {
  const candidates = ({ column, values, datapath }: Side) => {
    const whole = column === undefined ? values : [cells[column]];
    if (!delimiter || datapath?.kind !== "artifact" || !/^[^.]*\.cef\./.test(datapath.path)) return whole;
    return whole.flatMap((value) => {
      if (typeof value !== "string" || !value.includes(delimiter)) return [value];
      manner.assume("any-piece");
      return value.split(delimiter).map((piece) => piece.trim());
    });
  };
  const { operator } = comparison;
  const rights = candidates(comparison.right);
  // To be "not in" several values is to be in none of them.
  const holds = candidates(comparison.left).some((left) =>
    rights[operator === "not in" ? "every" : "some"]((right) => compare(left, operator, right, manner)),
  );
  comparison.holds ||= holds;
  return holds;
}

function described({ left, operator, right, holds }: Comparison): Compared {
  const operand = ({ datapath, values, literal }: Side): Operand =>
    datapath ? readingOf(datapath.text, values) : { literal: literal ?? null };
  return { left: operand(left), operator, right: isUnary(operator) ? undefined : operand(right), holds };
}
