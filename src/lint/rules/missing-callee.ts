import { nearest } from "../../platform/text.ts";
import type { CallSite, Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const missingCallee: Rule = {
  name: "missing-callee",
  summary: "A child playbook or custom function is not in the repository that the call names.",
  why: "The call fails in every run. Renaming a playbook does not update its callers.",
  *checkCalls(sites, { name: own }, library) {
    // Teams keep copies of community content, but a prefix of their own that resolves here names this folder.
    const verdicts = new Map([["community", false]]);
    const seemsHere = (prefix: string) => {
      const resolves = ({ repository, kind, name }: CallSite) =>
        repository === prefix && name !== undefined && library(prefix)?.find(kind, name);
      if (!verdicts.has(prefix)) verdicts.set(prefix, sites.some(resolves));
      return verdicts.get(prefix);
    };
    for (const { kind, repository: prefix, name, isDrawn, block, at } of sites) {
      const repository = library(prefix);
      if (!name || !repository || !(repository.certain || seemsHere(prefix)) || repository.find(kind, name)) continue;
      const meant = likelyNames(name, repository.names(kind)).filter((other) => other !== own);
      const remedy =
        meant.length > 0
          ? `did you mean ${meant.map(quoted).join(" or ")}?`
          : "add it, pull it from the instance, or choose it again if it was renamed";
      yield {
        message: `the ${kind === "playbook" ? "playbook" : "custom function"} ${quoted(`${prefix}/${name}`)} is not in the repository; ${remedy}`,
        block,
        at,
        uncertain: !repository.isWhole || (isDrawn && !!block?.customCode),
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
