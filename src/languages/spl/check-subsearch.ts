// A subsearch's rows become text in the search around it, so the names of their fields decide what that search means.
import { shorten } from "../../platform/text.ts";
import { MODIFIERS, type Violation } from "./check-time.ts";
import { COMMANDS } from "./commands.ts";
import { argumentsOf, clausesOf, isWord, literalOf, spanOf, tokensOfKind } from "./tokens.ts";
import type { Problem, Stage, Token } from "./tree.ts";

/** The fields that are dangerous in some place, and what they can do there. */
interface Danger {
  fields: string[];
  harm: string;
}

/** The values of `search` and `query` are pasted in with no name and no quotes. */
const IN_ANY_COMMAND: Danger = { fields: ["search", "query"], harm: "paste a command into the outer search" };
const WHERE_EVENTS_ARE_CHOSEN: Danger = {
  fields: [...IN_ANY_COMMAND.fields, "index", ...MODIFIERS],
  harm: "change the outer search's index or time range",
};

const KEEP_FIELDS = ["dedup", "head", "mvexpand", "regex", "reverse", "search", "sort", "tail", "uniq", "where"];
const TAKE_ONE_SUBSEARCH = ["append", "appendcols", "join"];
const TAKE_MANY_SUBSEARCHES = ["multisearch", "set", "union"];
const GIVES_A_NUMBER = /^(c|count|dc|distinct_count|estdc|sum|sumsq|avg|mean|median|range|stdevp?|varp?|(p|perc)\d+)$/i;

/** Splunk pastes a subsearch into any command, unless the command takes it as its own argument. */
export function* subsearchProblems(stage: Stage): Iterable<Problem> {
  const all = tokensOfKind(stage.tokens, "brackets");
  if (all.length === 0) return;
  const { reads, template } = COMMANDS.get(stage.command ?? "") ?? {};
  const danger =
    stage.filter || reads === "datamodel" || reads === "datasets" ? WHERE_EVENTS_ARE_CHOSEN : IN_ANY_COMMAND;
  const own = ownBrackets(stage, template);
  for (const brackets of all) {
    if (own.has(brackets) || (danger === IN_ANY_COMMAND && !template && returnsNumber(brackets.stages))) continue;
    const violation = template
      ? { message: `${stage.command} takes one pair of brackets, at its end.`, fix: "Write its fields out." }
      : subsearchViolation(brackets.stages, danger);
    if (violation) yield { ...spanOf([brackets]), ...violation };
  }
}

function ownBrackets({ command = "", tokens }: Stage, isTemplate = false): Set<Token> {
  const standing = tokens.filter(({ kind }, at) => kind === "brackets" && tokens[at - 1]?.kind !== "operator");
  if (isTemplate) return new Set(standing.slice(-1));
  const namesDataset = argumentsOf(tokens).some(({ option, text }) => option === undefined && text?.includes(":"));
  const takesThem = TAKE_ONE_SUBSEARCH.includes(command) && standing.length === 1 && !namesDataset;
  return new Set(takesThem || TAKE_MANY_SUBSEARCHES.includes(command) ? standing : []);
}

/** As in `[search … | stats avg(bytes) as usual | return $usual]`, whose bare value can be nothing but a number. */
function returnsNumber(stages: Stage[]): boolean {
  const [stats, last] = stages.slice(-2);
  if (stats?.command !== "stats" || last?.command !== "return" || last.tokens.length !== 1) return false;
  const [aggregate = "", ...rest] = stats.tokens.flatMap((token) =>
    token.kind === "group" ? [] : [literalOf(token) ?? ""],
  );
  const isAlone = rest.length === 0 || (rest.length === 2 && /^as$/i.test(rest[0] ?? ""));
  return isAlone && GIVES_A_NUMBER.test(aggregate) && literalOf(last.tokens[0]) === `$${rest[1] ?? aggregate}`;
}

function subsearchViolation(stages: Stage[], danger: Danger): Violation | undefined {
  const fields = new Set<string>();
  let isKnown = false;
  for (const stage of stages) isKnown = follow(stage, fields, isKnown);
  if (!isKnown) {
    return {
      message: `The fields of this subsearch are unknown, and one could ${danger.harm}.`,
      fix: "End it by naming them, as in | fields user.",
    };
  }
  const steering = [...fields].find((field) => canSteer(field, danger));
  if (steering === undefined) return undefined;
  return {
    message: `This subsearch returns "${shorten(steering, 40)}", which can ${danger.harm}.`,
    fix: "Return ordinary fields by name, and write the rest in the outer search.",
  };
}

function canSteer(field: string, { fields }: Danger): boolean {
  if (!/^[\p{L}\p{N}_.{}:*@/-]+$/u.test(field)) return true;
  const [prefix = "", ...rest] = field.toLowerCase().split("*");
  const suffix = rest.at(-1);
  return fields.some((name) =>
    suffix === undefined ? name === prefix : name.startsWith(prefix) && name.endsWith(suffix),
  );
}

/** Updates the fields that rows may have after a stage, and says whether those are all. */
function follow({ command = "", tokens, opens }: Stage, fields: Set<string>, wereKnown: boolean): boolean {
  const add = (names: (string | undefined)[]) => {
    for (const name of names) if (name !== undefined) fields.add(name);
    return !names.includes(undefined);
  };
  const replace = (names: (string | undefined)[]) => {
    fields.clear();
    return add(names);
  };
  if (KEEP_FIELDS.includes(command)) return wereKnown && !opens;
  if (tokens.some(({ kind }) => kind === "macro" || (kind === "brackets" && command !== "tstats"))) return false;
  switch (command) {
    case "makeresults":
      return argumentsOf(tokens).every(({ option = "count" }) => option === "count") && replace([]);
    case "fields":
    case "table":
      if (command === "fields" && literalOf(tokens[0])?.startsWith("-")) {
        if (isWord(tokens[0], "-")) for (const name of operandsIn(tokens.slice(1))) fields.delete(name ?? "");
        return wereKnown;
      }
      return tokens.length > 0 && replace(namesIn(tokens).filter((name) => name !== "+"));
    case "stats":
    case "top":
    case "rare":
      return replace(namesIn(tokens));
    case "eventstats":
    case "streamstats":
    case "bin":
    case "bucket":
    case "fillnull":
    case "makemv":
    case "nomv":
      return add(operandsIn(tokens)) && wereKnown;
    case "tstats":
      return opens && replace([...aliasesIn(tokens), ...clausesOf(tokens, "by", "groupby").flatMap(namesIn)]);
    case "return":
      return replace(argumentsOf(tokens).map(({ option, text }) => option ?? text));
    case "format":
      return wereKnown && hasPlainFormat(tokens);
    case "rename":
      for (const [at, token] of tokens.entries())
        if (isWord(token, "as")) fields.delete(literalOf(tokens[at - 1]) ?? "");
      return add(aliasesIn(tokens)) && wereKnown;
    case "setfields":
      return add(argumentsOf(tokens).map(({ option }) => option)) && wereKnown;
    case "eval":
      return add(assignedIn(tokens)) && wereKnown;
    default:
      return false;
  }
}

/** The six strings of `format` are pasted in as they are, so they may only be its usual parentheses and operators. */
function hasPlainFormat(tokens: Token[]): boolean {
  const strings = argumentsOf(tokens).filter(({ option }) => option !== "maxresults");
  const layout = strings.map(({ option, text }) => (option === undefined ? text : option)).join(" ");
  return strings.length === 0 || (strings.length === 6 && /^\( \( (AND|OR) \) (AND|OR) \)$/.test(layout));
}

/** An option's value counts, since `countfield=x` makes a field. */
function namesIn(tokens: Token[]): (string | undefined)[] {
  return argumentsOf(withoutCalls(tokens)).map(({ text }) => text);
}

function operandsIn(tokens: Token[]): (string | undefined)[] {
  return argumentsOf(withoutCalls(tokens)).flatMap(({ option, text }) => (option === undefined ? [text] : []));
}

function withoutCalls(tokens: Token[]): Token[] {
  return tokens.filter(
    (token, at) => token.kind !== "group" && !(tokens[at + 1]?.kind === "group" && tokens[at + 1]?.glued),
  );
}

function aliasesIn(tokens: Token[]): (string | undefined)[] {
  return tokens.flatMap((token, at) => (isWord(token, "as") ? [wholeName(tokens[at + 1], tokens[at + 2])] : []));
}

/** `eval {x}=1` takes the name from the data. */
function assignedIn(tokens: Token[]): (string | undefined)[] {
  return tokens.flatMap((token, at) => {
    if (at > 0 && tokens[at - 1]?.kind !== "comma") return [];
    const name = tokens[at + 1]?.kind === "operator" ? literalOf(token) : undefined;
    return [name?.includes("{") ? undefined : name];
  });
}

function wholeName(token: Token | undefined, next: Token | undefined): string | undefined {
  return next?.glued && next.kind !== "comma" ? undefined : literalOf(token);
}
