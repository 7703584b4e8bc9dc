import { callOf } from "../../analysis/callees.ts";
import type { Rule } from "../rule.ts";

export const recursion: Rule = {
  name: "recursion",
  summary: "A playbook calls itself, directly or through its children.",
  why: "Unless a condition stops it, each run starts another.",
  *check({ graph, library, name, playbook }) {
    const isAlways = !Object.values(playbook.coa.data.nodes).some(
      ({ type }) => type === "decision" || type === "filter",
    );
    const cleared = new Set<string>();
    for (const block of graph.blocks) {
      const first = callOf(block);
      if (first?.kind !== "playbook") continue;
      const trails = [{ call: first, names: [name, first.name], certain: isAlways }];
      for (const { call, names, certain } of trails) {
        const repository = library(call.repository);
        // A playbook may well wrap its namesake in another repository.
        if (call.name === name && (repository?.isOwn || call.repository === "local")) {
          const message = `the playbook calls itself, ${names.join(" → ")}; remove a call, or make sure that a condition ends it`;
          yield { message, block, uncertain: !certain };
          cleared.clear();
          break;
        }
        if (cleared.has(`${call.repository}/${call.name}`)) continue;
        cleared.add(`${call.repository}/${call.name}`);
        for (const child of repository?.find("playbook", call.name)?.children ?? [])
          trails.push({ call: child, names: [...names, child.name], certain: certain && child.always });
      }
    }
  },
};
