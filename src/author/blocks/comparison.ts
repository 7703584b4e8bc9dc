// Conditions as people write them: `artifact:*.cef.url != ""`.
import * as z from "zod";
import type { Comparison, Condition } from "../../playbook/conditions.ts";
import { isUnary } from "../../playbook/conditions.ts";
import { fields, mistake, within } from "../mistakes.ts";
import { listOf, oneOrList, oneOrMore, scalar, text } from "./kind.ts";

export const OPERATORS = ["==", "!=", ">=", "<=", ">", "<", "not in", "in"];
export const UNARY_OPERATORS = ["is not empty", "is empty", "is not None", "is None", "is True", "is False"];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const BINARY = new RegExp(`^(${QUOTED}|.+?) (${OPERATORS.join("|")}) (.+)$`, "s");
const UNARY = new RegExp(`^(${QUOTED}|.+?) (${UNARY_OPERATORS.join("|")})$`, "s");
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`, "s");
const ANOTHER_COMPARISON = new RegExp(` (?:${[...OPERATORS, ...UNARY_OPERATORS].join("|")})(?: |$)`);

const comparison = z.union([text, fields({ param: scalar, op: text, value: scalar.optional() })]);
export const comparisons = oneOrMore(comparison).optional();
type Short = z.output<typeof comparison>;

/** The comparisons and logic of a condition, from a list of which all must hold or one of which any may. */
export function expandTest(
  [allField, all]: [string, Short | Short[] | undefined],
  [anyField, any]: [string, Short | Short[] | undefined],
): { comparisons: Comparison[]; logic: string } {
  if (all !== undefined && any !== undefined) throw mistake(`Give ${allField} or ${anyField}, not both.`, anyField);
  const given = all ?? any;
  const place = (at: number) => [any === undefined ? allField : anyField, ...(Array.isArray(given) ? [at] : [])];
  return {
    comparisons: listOf(given).map((short, at) =>
      typeof short === "string" ? within(place(at), () => expandComparison(short)) : short,
    ),
    logic: any === undefined ? "and" : "or",
  };
}

export function shrinkTest({ comparisons, logic }: Condition, allField: string, anyField: string): object {
  return { [logic === "or" ? anyField : allField]: oneOrList(comparisons?.map(shrinkComparison)) };
}

function expandComparison(sentence: string): Comparison {
  const parsed = parse(sentence);
  if (parsed) return parsed;
  const operators = [...OPERATORS, ...UNARY_OPERATORS].join(", ");
  throw mistake(
    `${JSON.stringify(sentence)} is not one comparison. Write LEFT OPERATOR RIGHT with spaces between, using ${operators}. ` +
      "Give several comparisons as a list, and quote a side that holds an operator.",
  );
}

function parse(sentence: string): Comparison | undefined {
  const [, left, op, right] = BINARY.exec(sentence.trim()) ?? UNARY.exec(sentence.trim()) ?? [];
  if (left === undefined) return undefined;
  const [param, value] = [operand(left), right === undefined ? null : operand(right)];
  if (param === undefined || value === undefined) return undefined;
  return value === null ? { param, op } : { param, op, value };
}

/** Undefined for bare text that may be a second comparison, as in `a == b and c == d`. */
function operand(spaced: string): string | undefined {
  const side = spaced.trim();
  if (!WHOLLY_QUOTED.test(side)) return ANOTHER_COMPARISON.test(side) ? undefined : side;
  try {
    return side.startsWith('"') ? JSON.parse(side) : side.slice(1, -1);
  } catch {
    return undefined;
  }
}

/** The plainest spelling that reads back the same. */
function shrinkComparison({ param, op, value }: Comparison): object | string {
  const right = isUnary(op) ? undefined : (value ?? "");
  const spellings = (side: unknown) => [String(side), JSON.stringify(side)];
  const sentences = spellings(param ?? "").flatMap((left) =>
    right === undefined ? `${left} ${op}` : spellings(right).map((side) => `${left} ${op} ${side}`),
  );
  const readsBack = (sentence: string) => {
    const read = parse(sentence);
    return read !== undefined && read.param === (param ?? "") && read.op === op && read.value === right;
  };
  return sentences.find(readsBack) ?? { param: param ?? "", op, value: right };
}
