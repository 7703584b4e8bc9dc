// The conditions of filters, decisions and loops.
import { type Checked, list, number, record, scalar, text } from "./checks.ts";

const comparison = record({ param: scalar, op: text, value: scalar });
const condition = record({
  comparisons: list(comparison),
  conditionIndex: number,
  conditionKey: text,
  customName: text,
  logic: text,
  type: text,
});
export const conditions = list(condition);

export type Condition = Checked<typeof condition>;
export type Comparison = Checked<typeof comparison>;

/** The editor skips a comparison that was never filled in. */
export function filledComparisons(condition: Condition): Comparison[] {
  return (condition.comparisons ?? []).filter(({ param, value }) => (param ?? "") !== "" || (value ?? "") !== "");
}

/** Operators such as `is empty` have no right side. */
export function isUnary(operator: Comparison["op"]): boolean {
  return typeof operator === "string" && operator.startsWith("is ");
}

export function describeCondition(condition: Condition): string {
  if (condition.type === "else") return "else";
  return filledComparisons(condition)
    .map(({ param, op, value }) => (isUnary(op) ? `${param} ${op}` : `${param} ${op} ${value === "" ? '""' : value}`))
    .join(` ${condition.logic ?? "and"} `);
}
