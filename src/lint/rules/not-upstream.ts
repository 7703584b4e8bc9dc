import { blocksNamedBy } from "../../playbook/datapath.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { nameOf, quoted } from "../wording.ts";

export const notUpstream: Rule = {
  name: "not-upstream",
  summary: "A datapath reads a block that has not run yet.",
  why: "The results are not there. When the block is on a parallel path, they are there only if it happens to finish first.",
  *check({ reads, graph, flow }) {
    for (const read of reads) {
      const { block, value, use } = read;
      if (!flow.isReachable(block) && block.type !== "end") continue;
      for (const name of blocksNamedBy(read.datapath)) {
        const producer = graph.named(name);
        if (!producer || flow.leadsTo(producer, block) || (use === "loop" && producer === block)) continue;
        // End runs after everything else, whatever the edges say.
        if (block.type === "end" && flow.isReachable(producer)) continue;
        const decision = flow.branches("decision").decisionSeparating([producer, block]);
        const certainly =
          (producer === block && "is this block itself") ||
          (!flow.isReachable(producer) && "never runs") ||
          (flow.leadsTo(block, producer) && "runs after this block") ||
          (decision && `is on another branch of ${nameOf(decision)}`);
        const reason = certainly || "is on a parallel path and may not have finished";
        const remedy =
          producer === block
            ? "read a block that runs before it"
            : `connect ${name} so that it comes first, or read another block`;
        yield onField(read, `${quoted(value)} reads ${name}, which ${reason}; ${remedy}`, { uncertain: !certainly });
        break;
      }
    }
  },
};
