import { count } from "../../platform/text.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const unknownBranch: Rule = {
  name: "unknown-branch",
  summary: "An edge leaves a filter or decision on a condition that it does not have.",
  why: "No call is generated for the edge, so the block at its end is never started from here.",
  *check({ graph, playbook }) {
    for (const [at, edge] of (playbook.coa.data.edges ?? []).entries()) {
      const [block, target] = [graph.block(edge.sourceNode), graph.block(edge.targetNode)];
      if (!target || target.type === "end" || (block?.type !== "filter" && block?.type !== "decision")) continue;
      const total = block.data.conditions?.length ?? 0;
      const indexes = (edge.conditions ?? []).map(({ index }) => index ?? -1);
      const unknown = indexes.find((index) => !block.data.conditions?.[index]);
      if (indexes.length > 0 && unknown === undefined) continue;
      const branch = unknown === undefined ? "no condition" : `condition ${unknown + 1}`;
      yield {
        message: `the edge to ${nameOf(target)} is on ${branch}, and the ${block.type} has ${count(total, "condition")}; connect it to one of them`,
        block,
        at: { jsonPath: ["coa", "data", "edges", at, "conditions"] },
        uncertain: !!block.customCode || indexes.some((index) => block.data.conditions?.[index]),
      };
    }
  },
};
