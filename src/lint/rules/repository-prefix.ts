import { callOf } from "../../analysis/callees.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const repositoryPrefix: Rule<{ playbooks: string[]; functions: string[] }> = {
  name: "repository-prefix",
  summary:
    "A child playbook or custom function is called from a repository that is not allowed. An empty list allows all.",
  why: "The author's own prefix does not exist on other instances, or means something else there.",
  options: { playbooks: ["community"], functions: [] },
  *check({ graph }, { playbooks, functions }) {
    for (const block of graph.blocks) {
      const call = callOf(block);
      const allowed = call?.kind === "playbook" ? playbooks : functions;
      if (call && allowed.length > 0 && !allowed.includes(call.repository))
        yield {
          message: `${call.name} is called from ${quoted(call.repository)}; call it from ${allowed.join(" or ")}`,
          block,
        };
    }
  },
};
