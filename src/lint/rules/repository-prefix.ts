import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const repositoryPrefix: Rule<{ playbooks: string[]; functions: string[] }> = {
  name: "repository-prefix",
  summary:
    "A child playbook or custom function is called from a repository that is not allowed. An empty list allows all.",
  why: "The author's own prefix does not exist on other instances, or means something else there.",
  options: { playbooks: ["community"], functions: ["community"] },
  *checkCalls(sites, _files, _library, { playbooks, functions }) {
    for (const { kind, repository, name = `a ${kind}`, isDrawn, block, at } of sites) {
      const allowed = kind === "playbook" ? playbooks : functions;
      if (allowed.length > 0 && !allowed.includes(repository))
        yield {
          message: `${name} is called from ${quoted(repository)}; call it from ${allowed.join(" or ")}`,
          block,
          at: isDrawn ? undefined : at,
        };
    }
  },
};
