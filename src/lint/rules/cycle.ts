import type { Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const cycle: Rule = {
  name: "cycle",
  summary: "Edges lead from a block back to itself.",
  why: "The run either repeats without end or waits at a join for a block that lies behind it.",
  *check({ graph, flow, drift }) {
    for (const cycle of flow.cycles) {
      const [first, last] = [cycle[0], cycle.at(-1)] as [Block, Block];
      // Hand-written code may call back on purpose, and stop when it is done.
      if (!cycle.every((block, at) => graph.successors(block).includes(cycle[at + 1] ?? first))) continue;
      const names = cycle.map(nameOf);
      const steps = names.length > 10 ? [...names.slice(0, 5), "…", ...names.slice(-4)] : names;
      yield {
        message: `the edges form a cycle, ${[...steps, nameOf(first)].join(" → ")}; remove one of them, and use a block's loop setting to repeat it`,
        block: last,
        // A playbook that keeps its classic Python may loop on purpose, as that editor allowed.
        uncertain: drift?.status === "unknown",
      };
    }
  },
};
