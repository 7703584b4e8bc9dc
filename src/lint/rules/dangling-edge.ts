import type { Rule } from "../rule.ts";

export const danglingEdge: Rule = {
  name: "dangling-edge",
  summary: "An edge starts or ends at a block that does not exist.",
  why: "The run stops where the missing block should have been, and what lay behind it never happens.",
  *check({ graph, playbook, flow }) {
    // If a block is cut off, the edge may have been meant for it.
    const isLeftover = graph.danglingEdges.length > 0 && graph.blocks.every((block) => flow.isReachable(block));
    const dangling = new Set(graph.danglingEdges);
    for (const [index, edge] of (playbook.coa.data.edges ?? []).entries()) {
      if (!dangling.has(edge)) continue;
      const source = graph.block(edge.sourceNode);
      const [direction, field] = source
        ? (["leads to", "targetNode"] as const)
        : (["comes from", "sourceNode"] as const);
      yield {
        message: `an edge ${direction} block id ${edge[field]}, which does not exist; remove the edge or restore the block`,
        block: source ?? graph.block(edge.targetNode),
        at: { jsonPath: ["coa", "data", "edges", index, field] },
        fix: isLeftover ? { removeEdge: index } : undefined,
      };
    }
  },
};
