// Works backwards from a condition to the data that gives each of its comparisons a wanted outcome.
import { valueAt } from "../../../platform/json.ts";
import type { Compared, Operand } from "../../../run/result.ts";
import type { Scenario } from "../../../run/scenario.ts";
import { compare } from "../../../run/soar/compare.ts";
import { isNone, listOf, str } from "../../../run/soar/values.ts";
import { choicesOf } from "./fill.ts";
import { type Path, withAnotherRow } from "./paths.ts";
import { sampleFor } from "./samples.ts";
import type { Condition, Trial } from "./trial.ts";

export interface Approach {
  /** Leave the rows as they are, and add one. */
  addsRow?: boolean;
  /** Change what a custom function is given, in place of mocking it. */
  keepsFunctions?: boolean;
}

/** A comparison, as a test of one place in the scenario. */
interface Constraint {
  path: Path;
  outcomesFor(value: unknown): boolean[];
  candidates: unknown[];
}

/** A run does not say whether a condition ignores case, so the best value suits both. */
const MANNERS = [false, true].map((ignoresCase) => ({ ignoresCase, assume() {} }));

const firstOf = (side: Operand | undefined) =>
  side && "literal" in side ? side.literal : side?.values.findLast((value) => !isNone(value));

/** Undefined if nothing that a scenario gives bears on the condition. */
export function solved(trial: Trial, condition: Condition, outcomes: boolean[], approach: Approach) {
  const conditions = trial.events("condition");
  const constrained = (tested: Condition, wanted = tested.comparisons.map(({ holds }) => holds)) =>
    tested.comparisons.flatMap(({ holds, left }, at) => {
      const constraint = constraintOf(trial, tested, at, approach);
      return constraint
        ? {
            ...constraint,
            wanted: wanted[at],
            isMet: holds === wanted[at] && !(holds && "count" in left && left.count > 1),
          }
        : [];
    });
  const own = constrained(condition, outcomes);
  // What led here should stay as it was.
  const earlier = conditions.slice(0, conditions.indexOf(condition)).flatMap((one) => constrained(one));
  const [first] = own;
  const row = first && approach.addsRow ? withAnotherRow(trial.scenario, first.path) : undefined;
  if (!first || (approach.addsRow && !row)) return undefined;

  let scenario: Scenario = row?.scenario ?? trial.scenario;
  for (const [key, path] of new Map(own.map(({ path }) => [String(path), path]))) {
    const [musts = [], shoulds = []] = [own, earlier].map((some) => some.filter((one) => String(one.path) === key));
    const met = (some: typeof own, value: unknown) =>
      some.flatMap((one) => one.outcomesFor(value).filter((holds) => holds === one.wanted)).length;
    const all = [...musts, ...shoulds].flatMap(({ candidates }) => candidates);
    const parts = [...musts, ...shoulds].flatMap(({ wanted, candidates: [part] }) =>
      wanted && typeof part === "string" ? part : [],
    );
    const scored = (allowedAt(trial, path) ?? [...all, parts.join(" ")]).map((value) => ({
      value,
      score: met(musts, value) * (MANNERS.length * shoulds.length + 1) + met(shoulds, value),
    }));
    const [best] = scored.toSorted((a, b) => b.score - a.score);
    if (!best || (!row && musts.every(({ isMet }) => isMet) && typeof best.value !== "number")) continue;
    const isList = path.at(-1) === "tags" && !Array.isArray(best.value);
    scenario = trial.set(scenario, row?.inRow(path) ?? path, isList ? listOf(best.value) : best.value);
  }
  return scenario;
}

function constraintOf(trial: Trial, condition: Condition, at: number, approach: Approach): Constraint | undefined {
  const { left, operator, right } = condition.comparisons[at] as Compared;
  const pathOf = (side: Operand) => {
    const read = "datapath" in side ? trial.pathOf(side.datapath) : undefined;
    const path = read ?? trial.pathOfOperand(condition, at, side === left ? 0 : 2);
    if (path && !(approach.keepsFunctions && trial.isReal(path))) return path;
    return "datapath" in side ? trial.originOf(firstOf(side)) : undefined;
  };
  const isList = right && "datapath" in right && right.datapath.startsWith("custom_list:");
  for (const side of isList ? [right] : [left, right]) {
    const path = side && pathOf(side);
    if (!side || !path || path.length < 2) continue;
    const other = firstOf(side === left ? right : left);
    const datapath = "datapath" in side ? side.datapath : ".status";
    const asRead = (value: unknown) => {
      if (path[2] !== "status" || datapath.endsWith(".status")) return isList ? [value] : value;
      return datapath.endsWith(".success") ? value === "success" : Number(value === "success");
    };
    const outcomesFor = (value: unknown) =>
      MANNERS.map((manner) =>
        side === left
          ? compare(asRead(value), operator, other, manner)
          : compare(other, operator, asRead(value), manner),
      );
    return { path, outcomesFor, candidates: candidatesFor(other, operator, path) };
  }
  return undefined;
}

/** The nearest to a limit come first, since they also show where it lies. */
function candidatesFor(other: unknown, operator: string, path: Path): unknown[] {
  const sample = sampleFor(path);
  if (/^is /i.test(operator)) return /true|false/i.test(operator) ? [true, false] : [sample, null, [sample]];
  // A list that holds None would match every absent field.
  if (isNone(other) || other === "") return path[0] === "lists" ? [sample] : [sample, null];
  if (typeof other === "boolean") return [other, !other];
  if (Array.isArray(other)) return [...other, sample, [sample]];
  if (/^-?\d+(\.\d+)?$/.test(str(other))) return [Number(other), Number(other) + 1, Number(other) - 1, other];
  const network = /^([\d.:a-f]+)\/\d+$/i.exec(str(other))?.[1];
  return [network ?? other, sample, "other", `${str(other)}z`, "0"];
}

/** Undefined where any value can stand. */
function allowedAt({ run }: Trial, [field, block, part, at]: Path): unknown[] | undefined {
  if (field !== "mocks") return undefined;
  if (part === "status") return ["success", "failed"];
  const question = part === "answers" && run.prompts.find((one) => one.block === block)?.questions[Number(at) || 0];
  return question && valueAt(question, "options.type") === "list" ? choicesOf(question) : undefined;
}
