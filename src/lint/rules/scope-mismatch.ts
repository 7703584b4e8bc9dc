import { readsByBlock } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";

export const scopeMismatch: Rule = {
  name: "scope-mismatch",
  summary: "A filter looks at all artifacts, and the block that reads its matches does not.",
  why: "Scope is not inherited, so matches among older artifacts are silently left out.",
  *check(subject) {
    for (const [block, reads] of readsByBlock(subject)) {
      if (block.data.advanced?.scope === "all" || block.type === "end") continue;
      const read = reads.find(
        ({ datapath: { filter, kind } }) =>
          kind === "artifact" && filter && subject.graph.named(filter.block)?.data.advanced?.scope === "all",
      );
      if (read)
        yield onField(
          read,
          `${read.datapath.filter?.block} has the scope "all", and this block, which reads its matches, does not; set its scope to "all" too`,
        );
    }
  },
};
