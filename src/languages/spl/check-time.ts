// How far back a search reaches.
import { shorten } from "../../platform/text.ts";
import { COMMANDS } from "./commands.ts";
import { comparisonsOn, implies } from "./expression.ts";
import type { Job, SearchRules } from "./rules.ts";
import { ageOf } from "./time.ts";
import { levelsOf, literalOf, runAt, spanOf } from "./tokens.ts";
import type { Problem, Stage, Token } from "./tree.ts";

export type Violation = Pick<Problem, "message" | "fix">;

const SPANS = ["minutes", "hours", "days", "months"];
const LEGACY_MODIFIERS = [
  ...SPANS.flatMap((span) => [`${span}ago`, `start${span}ago`, `end${span}ago`, `searchtimespan${span}`]),
  ...["starttime", "starttimeu", "endtime", "endtimeu", "timeformat"],
];
const SAVED_SEARCH_TERMS = ["savedsearch", "savedsplunk"];

/** The field names that a search expression takes for orders. */
export const MODIFIERS = ["earliest", "latest", ...LEGACY_MODIFIERS, ...SAVED_SEARCH_TERMS];

/** An absolute time that was on the floor when the caller worked it out is a little older by now. */
const SLACK_SECONDS = 60;

export function timeViolation(
  edge: "earliest" | "latest",
  time: string,
  { floor }: SearchRules,
  now: number,
): Violation | undefined {
  const shown = `"${shorten(time, 40)}"`;
  if (time.startsWith("rt")) {
    return { message: `${shown} starts a real-time search, which never ends.`, fix: "Drop the rt." };
  }
  const age = time === "" ? now : ageOf(time, now);
  if (age === undefined) {
    return {
      message: `${shown} is not a time that can be read.`,
      fix: "Write it as -24h, -7d@d, now, 12/31/2025:23:59:00 or seconds since the epoch.",
    };
  }
  if (edge === "latest" || age <= (ageOf(floor, now) ?? 0) + SLACK_SECONDS) return undefined;
  const reach = age >= now - 1 ? "means all time" : `can reach ${Math.ceil(age / 86_400)} days back`;
  return { message: `${shown} ${reach}, and the limit is ${floor}.`, fix: `Start at ${floor} or later.` };
}

/** Looks at the tokens and not the tree, so that no odd spelling around a modifier can hide it. */
export function* modifierProblems(stage: Stage, rules: SearchRules, now: number): Iterable<Problem> {
  for (const tokens of levelsOf(stage.tokens)) {
    for (const [at, token] of tokens.entries()) {
      const name = literalOf(token)?.toLowerCase() ?? "";
      const next = tokens[at + 1];
      const isList = literalOf(next) === "IN" && tokens[at + 2]?.kind === "group";
      if (!MODIFIERS.includes(name) || !(next?.kind === "operator" || isList)) continue;
      // In a later search, `earliest>5` compares a field that some stage has made.
      if (stage.command === "search" && !stage.opens && !(next?.kind === "operator" && /^==?$/.test(next.text)))
        continue;
      // No operator need end a run of lists, so each would be read to the end of the search.
      const value = runAt(tokens, at + 2, ({ kind }) => isList || ["comma", "operator", "brackets"].includes(kind));
      const isPlain = next?.kind === "operator" && next.text === "=";
      const violation = objectionToModifier(name, isPlain ? timeIn(value) : undefined, rules, now);
      if (violation) yield { ...spanOf([token, ...value]), ...violation };
    }
  }
  for (const negated of stage.filter ? comparisonsOn("earliest", stage.filter, true) : []) {
    yield { ...spanOf([negated]), message: "NOT turns this time range inside out.", fix: "Use latest= instead." };
  }
}

function timeIn([first, second, ...rest]: Token[]): string | undefined {
  const isCall = second?.kind === "group" && second.tokens.length === 0 && rest.length === 0;
  return isCall ? `${literalOf(first)}()` : second ? undefined : literalOf(first);
}

function objectionToModifier(name: string, time: string | undefined, rules: SearchRules, now: number) {
  if (SAVED_SEARCH_TERMS.includes(name)) {
    return { message: `${name}= brings in a search that cannot be inspected.`, fix: "Write that search out." };
  }
  if (name !== "earliest" && name !== "latest") {
    return { message: `${name} is a legacy time modifier.`, fix: "Use earliest= and latest=." };
  }
  // An end beyond the floor finds nothing unless it also lifts the job's start, so both ends must keep to it.
  if (time !== undefined) return timeViolation("earliest", time, rules, now);
  return { message: `${name} is not set to one plain time.`, fix: `Write it as ${name}=-24h.` };
}

/** The job's range applies to each stage that reads events, at any depth, unless that stage sets its own. */
export function* jobRangeProblems(stage: Stage, rules: SearchRules, job: Job): Iterable<Problem> {
  const takesModifiers = COMMANDS.get(stage.command ?? "")?.reads !== "index-facts";
  if (takesModifiers && stage.filter && implies(stage.filter, ({ field }) => field === "earliest")) return;
  const violation = timeViolation("earliest", job.earliest, rules, job.now);
  if (violation) {
    const fix = `Start the job at ${rules.floor} or later, or add earliest= to this search.`;
    yield { ...spanOf([stage.head]), message: `The job's earliest time ${violation.message}`, fix };
  }
}
