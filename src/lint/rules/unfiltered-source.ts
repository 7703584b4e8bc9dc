import { filledComparisons } from "../../playbook/conditions.ts";
import { parseDatapath, sourceOf } from "../../playbook/datapath.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const unfilteredSource: Rule = {
  name: "unfiltered-source",
  summary: "A datapath asks a filter for rows of a source that the condition does not test.",
  why: "A condition stores only the rows of what it compares, so the read finds none.",
  *check({ reads, graph }) {
    for (const read of reads) {
      const { filter, kind, block } = read.datapath;
      const owner = filter && graph.named(filter.block);
      const condition =
        filter && owner?.type === "filter" && !owner.customCode && owner.data.conditions?.[filter.condition - 1];
      if (!condition || (block !== undefined && !graph.named(block))) continue;
      const tested = filledComparisons(condition).flatMap(({ param, value }) =>
        [param, value].flatMap((side) => parseDatapath(side) ?? []),
      );
      // The artifacts behind matching results are stored with them.
      if (tested.length === 0 || (kind === "artifact" && tested.some((one) => one.kind === "action_result"))) continue;
      if (tested.some((one) => sourceOf(one) === sourceOf(read.datapath))) continue;
      yield onField(
        read,
        `${quoted(read.value)} finds no rows, because that condition tests ${quoted(tested[0]?.text ?? "")}; read that source, or drop the \`filtered-data\` prefix`,
      );
    }
  },
};
