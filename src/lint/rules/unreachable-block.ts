import type { Rule } from "../rule.ts";

export const unreachableBlock: Rule = {
  name: "unreachable-block",
  summary: "No path leads from Start to a block.",
  why: "The block never runs, and whatever reads its results gets nothing.",
  *check({ graph, flow }) {
    for (const block of graph.blocks) {
      if (block.type !== "end" && !flow.isReachable(block))
        yield { message: "no path leads here from Start, so it never runs; connect it or remove it", block };
    }
  },
};
