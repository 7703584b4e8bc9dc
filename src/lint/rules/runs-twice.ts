import { ALL_BLOCKS, type BlockSet, NO_BLOCKS } from "../../analysis/block-sets.ts";
import type { Block, Edge } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const runsTwice: Rule = {
  name: "runs-twice",
  summary: "Two paths reach a block with nothing to wait for between them.",
  why: "Its join opens on each arrival, so the block and all that follows it run twice.",
  *check({ graph, flow }) {
    let origins: Map<Block, BlockSet> | undefined;
    for (const [block, { awaited, runsOnce }] of flow.joins) {
      if (runsOnce) continue;
      origins ??= flow.origins();
      // Arrivals that come straight from Start are over before anything awaited has finished.
      const counted =
        awaited.length === 0
          ? ALL_BLOCKS
          : awaited.reduce((all, one) => all | (origins?.get(one) ?? NO_BLOCKS), NO_BLOCKS);
      const arrivals = graph.edgesInto(block).map((edge) => {
        const source = graph.block(edge.sourceNode) as Block;
        // An edge that comes back is a cycle, which has its own rule.
        return {
          edge,
          source,
          origins: flow.leadsTo(block, source) ? NO_BLOCKS : (origins?.get(source) ?? NO_BLOCKS) & counted,
        };
      });
      const areExclusive = (a: Edge, b: Edge) =>
        (["decision", "filter"] as const).some((type) => {
          const branches = flow.branches(type);
          return branches.decisionAgainst(branches.excludedByEdge(a), branches.excludedByEdge(b));
        });
      let seen = NO_BLOCKS;
      for (const [at, second] of arrivals.entries()) {
        const earlier = (seen & second.origins) === NO_BLOCKS ? [] : arrivals.slice(0, at);
        seen |= second.origins;
        const first = earlier.find(
          ({ edge, source, origins }) =>
            (origins & second.origins) !== NO_BLOCKS && source !== second.source && !areExclusive(edge, second.edge),
        );
        if (!first) continue;
        yield {
          message: `it can run twice, from ${nameOf(first.source)} and from ${nameOf(second.source)}; put those blocks in a row, so that one edge arrives`,
          block,
        };
        break;
      }
    }
  },
};
