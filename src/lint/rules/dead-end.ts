import { functionName } from "../../playbook/blocks.ts";
import type { Rule } from "../rule.ts";

export const deadEnd: Rule = {
  name: "dead-end",
  summary: "Nothing follows a filter or decision.",
  why: "Whatever the test finds, nothing is done about it.",
  *check({ graph, flow, reads }) {
    for (const block of flow.order) {
      const isBranching = block.type === "filter" || block.type === "decision";
      if (!isBranching || block.customCode || graph.edgesFrom(block).length > 0) continue;
      if (!reads.some(({ datapath }) => datapath.filter?.block === functionName(block)))
        yield { message: `no edge leaves this ${block.type}; connect its branches or remove it`, block };
    }
  },
};
