import type { Rule } from "../rule.ts";

export const startAndEnd: Rule = {
  name: "start-and-end",
  summary: "A playbook does not have exactly one Start and one End.",
  why: "SOAR enters a playbook through `on_start` and leaves it through `on_finish`.",
  *check({ graph, playbook }) {
    if (playbook.coa.data.customCode) return;
    for (const [type, label] of [
      ["start", "Start"],
      ["end", "End"],
    ]) {
      const [first, ...extras] = graph.blocks.filter((block) => block.type === type);
      if (!first) yield { message: `there is no ${label} block; restore it from git or export the playbook again` };
      for (const block of extras) yield { message: `this is a second ${label} block; remove it`, block };
    }
    for (const block of graph.blocks) {
      if (block.type === "end" && graph.edgesFrom(block).length > 0)
        yield { message: "an edge leaves End, where nothing is called; remove the edge", block };
    }
  },
};
