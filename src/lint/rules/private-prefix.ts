import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const EVERYWHERE = ["local", "community"];

export const privatePrefix: Rule = {
  name: "private-prefix",
  summary: "Custom code calls a child or custom function from a repository that nothing else here names.",
  why: "The author's own prefix does not exist on other instances. The canvas does not show it, so it is missed when the blocks are corrected.",
  *checkCalls(sites, { kind }, library) {
    if (sites.every(({ isDrawn }) => isDrawn)) return;
    // All the calls of a classic playbook are code, so only one that differs from the others, or from the config, stands out.
    const usual = sites.filter(({ isDrawn }) => isDrawn || kind === "classic").map(({ repository }) => repository);
    for (const { repository, name, isDrawn, block, at, ...site } of sites) {
      const known = library(repository);
      if (isDrawn || EVERYWHERE.includes(repository) || !known || known.certain) continue;
      const isStray = (other: (typeof sites)[number]) =>
        other.repository !== repository && other.name === name && other.kind === site.kind;
      const isHereAs = (prefix: string) => name && library(prefix)?.isWhole && library(prefix)?.find(site.kind, name);
      if (usual.includes(repository) && !sites.some(isStray) && !EVERYWHERE.some(isHereAs)) continue;
      yield {
        message: `the code calls ${name ?? `a ${site.kind}`} from the repository ${quoted(repository)}, which other instances may lack; correct the prefix, or list it under \`repositories\` in the config`,
        block,
        at,
      };
    }
  },
};
