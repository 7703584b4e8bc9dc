// What a run shows of a playbook. A set of scenarios is as good as the goals that it meets.
import type { Compared, Tested } from "../../../run/result.ts";
import type { Condition, Trial } from "./trial.ts";

const nameOf = ({ block, kind, branch }: Condition) => `${block} ${kind} ${branch}`;

export const GOALS = {
  block: (block: string) => `block ${block}`,
  branch: (block: string, branch: number) => `branch ${block} ${branch}`,
  line: (line: number) => `line ${line}`,
  outcomes: (condition: Condition, outcomes: boolean[]) => `outcomes ${nameOf(condition)} ${outcomes}`,
  /** The same, with each number as near to its limit as it can be. */
  limits: (condition: Condition, outcomes: boolean[]) => `limits ${nameOf(condition)} ${outcomes}`,
  someRows: (condition: Condition) => `some-rows ${nameOf(condition)}`,
  prompt: (block: string, status: string) => `prompt ${block} ${status}`,
};

export const needsRows = (goal: string) => goal.startsWith("some-rows ");

/** Whether coverage counts it. */
export const isBlockOrBranch = (goal: string) => /^(block|branch) /.test(goal);

/** The outcomes in which each comparison decides the whole. Those that make it hold come first. */
export function decisiveOutcomes({ logic, comparisons }: Tested): boolean[][] {
  const usual = logic === "and";
  const all = comparisons.map(() => usual);
  const eachAlone = comparisons.map((_, at) => all.with(at, !usual));
  return usual ? [all, ...eachAlone] : [...eachAlone, all];
}

/** For a comparison that orders by a number, whether its value lies at that number. */
export function isAtLimit({ left, operator, right, holds }: Compared): boolean | undefined {
  const limit = right && "literal" in right ? Number(right.literal) : Number.NaN;
  if (!/^[<>]/.test(operator) || Number.isNaN(limit) || !("values" in left)) return undefined;
  const step = holds === operator.endsWith("=") ? 0 : holds === operator.startsWith(">") ? 1 : -1;
  return left.values.every((value) => value === limit + step);
}

export function goalsOf(trial: Trial): Set<string> {
  const { coverage, prompts } = trial.run;
  const { blocks = [], branches = [], lines } = coverage[0] ?? {};
  const goals = new Set([
    ...blocks.map(GOALS.block),
    ...branches.map(({ block, branch }) => GOALS.branch(block, branch)),
    ...(lines?.ran ?? []).map(GOALS.line),
    ...[...trial.calls.keys()].map((block) => `call ${block}`),
    ...prompts.map(({ block, status }) => GOALS.prompt(block, status)),
  ]);
  for (const condition of trial.events("condition")) {
    const { comparisons, kept: [kept, total] = [0, 0] } = condition;
    const outcomes = comparisons.map(({ holds }) => holds);
    if (kept > 0 && kept < total) goals.add(GOALS.someRows(condition));
    if (!decisiveOutcomes(condition).some((one) => String(one) === String(outcomes))) continue;
    // Each may hold for a different row.
    if (!condition.holds && !outcomes.includes(false)) continue;
    goals.add(GOALS.outcomes(condition, outcomes));
    const limits = comparisons.map(isAtLimit);
    if (limits.includes(true) && !limits.includes(false)) goals.add(GOALS.limits(condition, outcomes));
  }
  return goals;
}
