import { readsByBlock } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Read } from "../subject.ts";
import { quoted } from "../wording.ts";

export const otherCondition: Rule = {
  name: "other-condition",
  summary: "A block on one branch of a filter reads only the matches of another.",
  why: "It runs when its own condition matches, and then works on the wrong rows or on none.",
  *check(subject) {
    const { graph, flow } = subject;
    for (const [block, reads] of readsByBlock(subject)) {
      if (block.type === "end") continue;
      const isBehind = ({ datapath }: Read) => {
        const filter = graph.named(datapath.filter?.block ?? "");
        if (!datapath.filter || filter?.type !== "filter" || !flow.leadsTo(filter, block)) return undefined;
        const index = datapath.filter.condition - 1;
        const next = graph.successors(filter, index);
        // A condition with no edge of its own is there to be read from the other branches.
        return next.length === 0 ? undefined : next.some((one) => one === block || flow.leadsTo(one, block));
      };
      for (const read of reads) {
        const name = read.datapath.filter?.block;
        if (isBehind(read) !== false || reads.some((other) => other.datapath.filter?.block === name && isBehind(other)))
          continue;
        yield onField(
          read,
          `${quoted(read.value)} reads a condition of ${name} that does not lead to this block; read the one that does`,
        );
      }
    }
  },
};
