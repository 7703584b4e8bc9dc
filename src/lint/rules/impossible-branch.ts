import type { Comparison, Condition } from "../../playbook/conditions.ts";
import { filledComparisons, isUnary } from "../../playbook/conditions.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { choice, quoted } from "../wording.ts";

export const impossibleBranch: Rule = {
  name: "impossible-branch",
  summary: "A branch can never be taken, or is always taken.",
  why: "The blocks behind it look covered and never run, or run whatever the data says.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if ((block.type !== "decision" && block.type !== "filter") || block.customCode) continue;
      const conditions = block.data.conditions ?? [];
      for (const [index, condition] of conditions.entries()) {
        const earlier = block.type === "decision" ? conditions.slice(0, index) : [];
        const fault = condition.type === "else" ? undefined : faultOf(condition, earlier, block);
        if (!fault) continue;
        const at = { jsonPath: blockPath(block, "data", "conditions", index) };
        yield { message: `condition ${index + 1} ${fault}`, block, at };
      }
    }
  },
};

const STATUSES = ["success", "failed"];
const isSame = (a: Comparison, b: Comparison) => a.param === b.param && a.op === b.op && a.value === b.value;
const isLiteral = (value: unknown) => !String(value).includes(":");

function faultOf(condition: Condition, earlier: Condition[], block: Block): string | undefined {
  const tests = filledComparisons(condition);
  if (earlier.some(({ type }) => type === "else")) return "comes after the else; move the else to the end";
  for (const { param, op, value } of tests) {
    // `1 == 1` is how people say "always".
    const isConstant = isLiteral(param)
      ? isUnary(op) || (isLiteral(value) && (param !== value || op !== "=="))
      : param === value;
    if ((param ?? "") !== "" && isConstant)
      return `compares ${quoted(`${param} ${op} ${value ?? ""}`.trim())}, which never changes; put a datapath on one side`;
    const isStatus = /:action_result\.status$/.test(String(param)) && (op === "==" || op === "!=");
    const status = block.data.advanced?.case_sensitive === false ? String(value).toLowerCase() : String(value ?? "");
    if (isStatus && isLiteral(value) && !["", "None", ...STATUSES].includes(status))
      return `compares a status with ${quoted(status)}, which it never is; ${choice(status, STATUSES, "test something else")}`;
  }
  const needsAll = condition.logic !== "or" || tests.length === 1;
  const clash = needsAll ? contradiction(tests) : undefined;
  if (clash)
    return `needs ${quoted(String(clash.param))} to be two things in one row; join the comparisons with "or", or remove one`;
  const shadow = earlier.findIndex((other) => needsAll && covers(other, tests));
  return shadow < 0 ? undefined : `can match only when condition ${shadow + 1} already has; put it first`;
}

/** With `and`, all comparisons must hold on one row, in a decision too. Only a list within that row has several values. */
function contradiction(tests: Comparison[]): Comparison | undefined {
  const hasRows = ({ param }: Comparison) => /\*.*\*|tags\.\*/.test(String(param));
  const clash = (a: Comparison, b: Comparison) => {
    if (a.param !== b.param || !isLiteral(a.value) || !isLiteral(b.value)) return false;
    if (a.op === "==" && b.op === "!=") return a.value === b.value;
    const isEmptyRange = a.op?.[0] === ">" && b.op?.[0] === "<" && gapBetween(a, b) > 0;
    return !hasRows(a) && (isEmptyRange || (a.op === "==" && b.op === "==" && a.value !== b.value));
  };
  return tests.find((a) => tests.some((b) => clash(a, b)));
}

/** NaN unless both compare with numbers. */
function gapBetween(a: Comparison, b: Comparison): number {
  return Number(String(a.value) || Number.NaN) - Number(String(b.value) || Number.NaN);
}

/** Whether `other` holds whenever all of `tests` do. The same condition twice is another rule's business. */
function covers(other: Condition, tests: Comparison[]): boolean {
  const theirs = filledComparisons(other);
  const isImplied = (test: Comparison) => tests.some((own) => isSame(own, test) || isTighter(own, test));
  if (theirs.length === 0 || (theirs.length === tests.length && theirs.every((a) => tests.some((b) => isSame(a, b)))))
    return false;
  return other.logic === "or" ? theirs.some(isImplied) : theirs.every(isImplied);
}

function isTighter(own: Comparison, other: Comparison): boolean {
  const gap = gapBetween(own, other);
  const direction = own.param === other.param && own.op?.[0] === other.op?.[0] && own.op?.[0];
  return (direction === ">" && gap > 0) || (direction === "<" && gap < 0);
}
