import type { Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { listed, nameOf } from "../wording.ts";

export const joinNeverOpens: Rule = {
  name: "join-never-opens",
  summary: "A join waits for a block that does not run on the way to it.",
  why: "A join opens only when every required block has finished. The run ends quietly, and all that lies behind the join is skipped.",
  *check({ graph, flow }) {
    for (const [block, { awaited }] of flow.joins) {
      if (awaited.length === 0) continue;
      const remedy = "mark them as not required in the block's join settings";
      const idle = awaited.find((ancestor) => !flow.isReachable(ancestor));
      const branches = flow.branches("decision");
      const excluded = branches.excludedBy(awaited);
      const decision = branches.decisionAgainst(excluded);
      const behind = (fork: Block) => listed(awaited.filter((one) => flow.leadsTo(fork, one)).map(nameOf));
      if (idle) {
        yield {
          message: `the join waits for ${nameOf(idle)}, which never runs, so it never opens; connect that block or remove it`,
          block,
        };
      } else if (decision) {
        const message = `the join waits for ${behind(decision)}, but ${nameOf(decision)} takes only one branch, so it never opens; ${remedy}`;
        yield { message, block };
      } else if (excluded.length > 0) {
        for (const edge of graph.edgesInto(block)) {
          const fork = branches.decisionAgainst(excluded, branches.excludedByEdge(edge));
          if (!fork) continue;
          const source = nameOf(graph.block(edge.sourceNode) as Block);
          const message = `coming from ${source}, the join waits in vain for ${behind(fork)}, on another branch of ${nameOf(fork)}; ${remedy}`;
          yield { message, block, uncertain: true };
          break;
        }
      }
    }
  },
};
