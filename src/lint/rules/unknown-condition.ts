import { count } from "../../platform/text.ts";
import { withCondition } from "../../playbook/datapath.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { listed, quoted } from "../wording.ts";

export const unknownCondition: Rule = {
  name: "unknown-condition",
  summary: "A datapath reads a condition that its filter does not have.",
  why: "No rows are stored under that number, so it reads nothing.",
  *check({ reads, graph }) {
    for (const read of reads) {
      const { filter } = read.datapath;
      const block = filter && graph.named(filter.block);
      if (!filter || block?.type !== "filter" || block.data.conditions?.[filter.condition - 1]) continue;
      const names = (block.data.conditions ?? []).map((_, index) => `condition_${index + 1}`);
      const remedy = names.length > 0 ? `use ${listed(names)}` : "add one";
      yield onField(
        read,
        `${quoted(read.value)} reads condition ${filter.condition}, but ${filter.block} has ${count(names.length, "condition")}; ${remedy}`,
        {
          uncertain: !!block.customCode,
          replacement: names.length === 1 ? withCondition(read.datapath, 1) : undefined,
        },
      );
    }
  },
};
