import type { Rule } from "../rule.ts";
import { listed, nameOf } from "../wording.ts";

export const joinBehindFilter: Rule = {
  name: "join-behind-filter",
  summary: "A join waits for blocks on different conditions of one filter.",
  why: "It opens only for an event that matches all of those conditions. For any other, the rest of the playbook is skipped.",
  *check({ flow }) {
    for (const [block, { awaited }] of flow.joins) {
      if (awaited.length < 2) continue;
      const filter = flow.branches("filter").decisionSeparating(awaited);
      if (!filter) continue;
      const names = listed(awaited.filter((one) => flow.leadsTo(filter, one)).map(nameOf));
      yield {
        message: `the join waits for ${names}, so it opens only if several conditions of ${nameOf(filter)} match; mark them as not required if one is enough`,
        block,
      };
    }
  },
};
