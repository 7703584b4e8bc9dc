import type { Condition } from "../../playbook/conditions.ts";
import { describeCondition, filledComparisons } from "../../playbook/conditions.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const duplicateBranch: Rule = {
  name: "duplicate-branch",
  summary: "Two conditions of one decision or filter are the same.",
  why: "A decision takes the first branch that matches, so the second never runs. In a filter it is usually a copy that was not edited.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if ((block.type !== "decision" && block.type !== "filter") || block.customCode) continue;
      const firsts = new Map<string, number>();
      for (const [index, condition] of (block.data.conditions ?? []).entries()) {
        const key = keyOf(condition);
        const first = firsts.get(key);
        if (first === undefined) firsts.set(key, index);
        if (first === undefined || key === "") continue;
        const effect = block.type === "decision" ? ", so its branch never runs" : "";
        yield {
          message: `condition ${index + 1} repeats condition ${first + 1}, ${quoted(describeCondition(condition))}${effect}; change or remove it`,
          block,
          at: { jsonPath: blockPath(block, "data", "conditions", index) },
          uncertain: block.type === "filter",
        };
      }
    }
  },
};

function keyOf(condition: Condition): string {
  if (condition.type === "else") return "else";
  const tests = filledComparisons(condition).map(({ param, op, value }) => `${param}\0${op}\0${value ?? ""}`);
  return tests.sort().join(`\0${condition.logic ?? "and"}\0`);
}
