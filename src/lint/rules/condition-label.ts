import { blockPath } from "../../playbook/references.ts";
import type { Rule } from "../rule.ts";

export const conditionLabel: Rule = {
  name: "condition-label",
  summary: "A condition of a decision or filter has no label.",
  why: "The canvas shows the label on the edge. Without one, the reader must open the block to follow a branch.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if (block.type !== "decision" && block.type !== "filter") continue;
      for (const [index, { customName }] of (block.data.conditions ?? []).entries()) {
        const at = { jsonPath: blockPath(block, "data", "conditions", index) };
        if (!customName?.trim())
          yield { message: `condition ${index + 1} has no label; name the case that it stands for`, block, at };
      }
    }
  },
};
