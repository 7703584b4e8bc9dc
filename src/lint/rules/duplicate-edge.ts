import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const duplicateEdge: Rule = {
  name: "duplicate-edge",
  summary: "Two edges join the same blocks on the same branch.",
  why: "The editor writes one call for each edge, so the second block is called twice.",
  *check({ graph, playbook }) {
    const seen = new Set<string>();
    for (const [index, { sourceNode, targetNode, conditions }] of (playbook.coa.data.edges ?? []).entries()) {
      const key = `${sourceNode}>${targetNode}:${conditions?.map((condition) => condition.index) ?? ""}`;
      const [block, target] = [graph.block(sourceNode), graph.block(targetNode)];
      if (seen.has(key) && block && target) {
        yield {
          message: `a second edge leads to ${nameOf(target)}; remove it`,
          block,
          at: { jsonPath: ["coa", "data", "edges", index] },
          fix: { removeEdge: index },
        };
      }
      seen.add(key);
    }
  },
};
