import { nearest } from "../../platform/text.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Call, callOf, resolveCall } from "../library.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const missingCallee: Rule = {
  name: "missing-callee",
  summary: "A child playbook or custom function is not in the repository that the call names.",
  why: "The call fails in every run. Renaming a playbook does not update its callers.",
  *check({ graph, library }) {
    // Teams keep copies of community content, but a prefix of their own that resolves here names this folder.
    const verdicts = new Map([["community", false]]);
    const seemsHere = ({ repository }: Call) => {
      const resolves = (block: Block) => callOf(block)?.repository === repository && resolveCall(block, library);
      if (!verdicts.has(repository)) verdicts.set(repository, graph.blocks.some(resolves));
      return verdicts.get(repository);
    };
    for (const block of graph.blocks) {
      const call = callOf(block);
      const repository = call && library(call.repository);
      if (!call || !repository || !(repository.certain || seemsHere(call)) || repository.find(call.kind, call.name))
        continue;
      const isPlaybook = call.kind === "playbook";
      const meant = nearest(call.name, repository.names(call.kind));
      const remedy = meant ? `did you mean ${quoted(meant)}?` : "add it, or choose it again if it was renamed";
      yield {
        message: `the ${isPlaybook ? "playbook" : "custom function"} ${quoted(`${call.repository}/${call.name}`)} is not in the repository; ${remedy}`,
        block,
        at: { jsonPath: blockPath(block, "data", ...(isPlaybook ? ["playbookName"] : ["customFunction", "name"])) },
        uncertain: !repository.isWhole || !!block.customCode,
      };
    }
  },
};
