// Whether a search keeps to a caller's rules. What cannot be understood is refused.
import { didYouMean, shorten } from "../../platform/text.ts";
import { datasetsOf, datasetViolation, indexProblems } from "./check-scope.ts";
import { subsearchProblems } from "./check-subsearch.ts";
import { jobRangeProblems, modifierProblems, type Violation } from "./check-time.ts";
import { COMMANDS, HARMS } from "./commands.ts";
import type { Search } from "./parse.ts";
import type { Job, SearchRules } from "./rules.ts";
import { allStages, spanOf, tokensOfKind } from "./tokens.ts";
import type { Problem, Stage } from "./tree.ts";

/** Every reason to refuse a search, in the order of its text. */
export function checkSpl(search: Search, rules: SearchRules, job: Job): Problem[] {
  const problems = syntaxAndCommandProblems(search, rules);
  for (const stage of allStages(search.stages)) {
    const macros = tokensOfKind(stage.tokens, "macro");
    for (const macro of macros) {
      const message = `The macro \`${shorten(macro.text, 60)}\` can stand for anything.`;
      problems.push({ ...spanOf([macro]), message, fix: "Write out its definition." });
    }
    // With a macro in it, what a stage reads is not known yet.
    if (macros.length === 0) for (const problem of readingProblems(stage, rules, job)) problems.push(problem);
  }
  return problems.sort((a, b) => a.start - b.start);
}

/** The reasons that hold whatever a search's macros stand for. */
export function syntaxAndCommandProblems({ error, ambiguities, stages }: Search, rules: SearchRules): Problem[] {
  const refused = allStages(stages).flatMap(({ command, head }) => {
    const violation = command && commandViolation(command, rules);
    return violation ? [{ ...spanOf([head]), ...violation }] : [];
  });
  return [...(error ? [error] : []), ...ambiguities, ...refused];
}

export function commandViolation(command: string, rules: SearchRules): Violation | undefined {
  const facts = COMMANDS.get(command);
  const name = shorten(command, 60);
  if (facts?.harm) return { message: `${name} ${HARMS[facts.harm]}.`, fix: "Remove it; searches here may only read." };
  const denied = {
    message: `${name} is not allowed by the policy.`,
    fix: "Do without it, or have the policy changed.",
  };
  if (rules.deniedCommands.includes(command)) return denied;
  if (facts?.reads === "configuration" && rules.indexes) {
    return { message: `${name} reads configuration, which no index scope covers.`, fix: "Search an index instead." };
  }
  if (rules.customCommands.includes(command) || rules.allowedCommands?.includes(command)) return undefined;
  if (facts) return rules.allowedCommands && denied;
  return {
    message: `${name} is not a known command, so it could do anything.`,
    fix: didYouMean(name, COMMANDS.keys()).trim() || "If it only reads, have it added to spl.custom_commands.",
  };
}

function* readingProblems(stage: Stage, rules: SearchRules, job: Job): Iterable<Problem> {
  const facts = COMMANDS.get(stage.command ?? "");
  if (!facts?.harm) yield* subsearchProblems(stage);
  if (!facts || facts.harm) return;
  const { reads } = facts;
  if (stage.opens && (!reads || stage.command === "lookup" || stage.command === "join")) {
    const message = `${stage.command} has no rows to work on.`;
    yield { ...spanOf([stage.head]), message, fix: "Start with a search, or with | makeresults." };
  }

  const { filter } = stage;
  const datasets = datasetsOf(stage, reads);
  const refused = datasets.flatMap((dataset) => {
    const violation = datasetViolation(dataset, rules);
    // `tstats` may read any data model, as long as its where clause keeps it to the caller's indexes.
    return violation && !(filter && dataset.kind === "datamodel") ? [{ ...spanOf([dataset]), ...violation }] : [];
  });
  yield* refused;

  const models = datasets.filter(({ kind }) => kind === "datamodel");
  const choosesEvents = filter && (stage.opens || stage.command !== "search");
  if (choosesEvents || models.length > 0) yield* jobRangeProblems(stage, rules, job);
  if (filter || models.length > 0) yield* expressionProblems(stage, rules, job);
  const readsAllowedModel = models.length > 0 && models.every((model) => !datasetViolation(model, rules));
  if (choosesEvents && !readsAllowedModel) yield* indexProblems(stage, filter, rules, reads === "index-facts");
}

/** What can steer a search expression from within: modifiers, and a template's placeholders. */
function* expressionProblems(stage: Stage, rules: SearchRules, job: Job): Iterable<Problem> {
  yield* modifierProblems(stage, rules, job.now);
  if (!stage.filter || (stage.command === "search" && !stage.opens)) return;
  for (const word of tokensOfKind(stage.tokens, "word")) {
    if (!word.text.includes("<<")) continue;
    const message = "This placeholder can change which events are read.";
    yield { ...spanOf([word]), message, fix: "Search first, and use foreach on the rows." };
  }
}
