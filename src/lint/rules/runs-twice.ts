import type { Block, Edge } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const runsTwice: Rule = {
  name: "runs-twice",
  summary: "Two paths reach a block with nothing to wait for between them.",
  why: "Its join opens on each arrival, so the block and all that follows it run twice.",
  *check({ graph, flow }) {
    let origins: Map<Block, bigint> | undefined;
    for (const [block, { awaited, runsOnce }] of flow.joins) {
      if (runsOnce) continue;
      origins ??= flow.origins();
      // Arrivals that come straight from Start are over before anything awaited has finished.
      const counted = awaited.length === 0 ? -1n : awaited.reduce((all, one) => all | (origins?.get(one) ?? 0n), 0n);
      const arrivals = graph.edgesInto(block).map((edge) => {
        const source = graph.block(edge.sourceNode) as Block;
        // An edge that comes back is a cycle, which has its own rule.
        return { edge, source, origins: flow.leadsTo(block, source) ? 0n : (origins?.get(source) ?? 0n) & counted };
      });
      const areExclusive = (a: Edge, b: Edge) =>
        (["decision", "filter"] as const).some((type) => {
          const branches = flow.branches(type);
          return branches.divider(branches.ofEdge(a) | branches.ofEdge(b));
        });
      let seen = 0n;
      for (const [at, second] of arrivals.entries()) {
        const earlier = (seen & second.origins) === 0n ? [] : arrivals.slice(0, at);
        seen |= second.origins;
        const first = earlier.find(
          ({ edge, source, origins }) =>
            (origins & second.origins) !== 0n && source !== second.source && !areExclusive(edge, second.edge),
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
