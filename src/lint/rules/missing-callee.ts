import { type Call, callOf, resolveCall } from "../../analysis/callees.ts";
import { nearest } from "../../platform/text.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const missingCallee: Rule = {
  name: "missing-callee",
  summary: "A child playbook or custom function is not in the repository that the call names.",
  why: "The call fails in every run. Renaming a playbook does not update its callers.",
  *check({ graph, library, name }) {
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
      const meant = likelyNames(call.name, repository.names(call.kind)).filter((other) => other !== name);
      const remedy =
        meant.length > 0
          ? `did you mean ${meant.map(quoted).join(" or ")}?`
          : "add it, or choose it again if it was renamed";
      yield {
        message: `the ${isPlaybook ? "playbook" : "custom function"} ${quoted(`${call.repository}/${call.name}`)} is not in the repository; ${remedy}`,
        block,
        at: { jsonPath: blockPath(block, "data", ...(isPlaybook ? ["playbookName"] : ["customFunction", "name"])) },
        uncertain: !repository.isWhole || !!block.customCode,
      };
    }
  },
};

const MAX_OFFERED = 3;
const CLOSE_SPELLING = 2;
const wordsOf = (name: string) => name.toLowerCase().split(/[\s_-]+/);

/** A rename most often moves, adds or drops a word, which leaves the spellings far apart. */
function likelyNames(name: string, names: string[]): string[] {
  const words = new Set(wordsOf(name));
  const anyWord = new RegExp([...words].map((word) => word.replace(/\W/g, ".")).join("|"), "i");
  const scored = names
    .filter((other) => anyWord.test(other))
    .map((other) => {
      const own = new Set(wordsOf(other));
      const shared = [...own].filter((word) => words.has(word)).length;
      return { other, likeness: shared / (words.size + own.size - shared) };
    });
  const best = scored.reduce((most, { likeness }) => Math.max(most, likeness), 0.5);
  const alike = scored.filter(({ likeness }) => likeness === best).map(({ other }) => other);
  const isClose = (other: string) => Math.abs(other.length - name.length) <= CLOSE_SPELLING;
  const respelt = nearest(name, alike.length > 0 ? alike.filter(isClose) : names);
  return respelt ? [respelt] : alike.slice(0, MAX_OFFERED);
}
