// Which indexes, lookups and data models a search reads.
import { shorten } from "../../platform/text.ts";
import type { Violation } from "./check-time.ts";
import { COMMANDS, type CommandFacts } from "./commands.ts";
import { comparisonsOn, implies } from "./expression.ts";
import { covers, type SearchRules } from "./rules.ts";
import { type Argument, argumentsOf, clausesOf, isWord, levelsOf, literalOf, spanOf, tokensOfKind } from "./tokens.ts";
import type { Comparison, Expression, Problem, Span, Stage } from "./tree.ts";

export interface Dataset extends Span {
  /** `datamodel`, `lookup`, or one that no scope can allow. */
  kind: string;
  name?: string;
}

export function indexViolation(name: string | undefined, rules: SearchRules): Violation | undefined {
  const fix = rules.indexes ? `Search ${rules.indexes.join(", ") || "no index"}.` : "Name each index in full.";
  if (name === undefined || !/^[\w*][\w*:.-]*$/.test(name)) return { message: "This is not a plain index name.", fix };
  const shown = `"${shorten(name, 80)}"`;
  if (name.includes("*") && rules.forbidWildcardIndex) return { message: `Index ${shown} has a wildcard.`, fix };
  return covers(rules.indexes, name.toLowerCase()) ? undefined : { message: `Index ${shown} is out of scope.`, fix };
}

/** `readsAll` is for commands such as `metadata`, which read each index that they name, however the names are joined. */
export function* indexProblems(
  stage: Stage,
  filter: Expression,
  rules: SearchRules,
  readsAll: boolean,
): Iterable<Problem> {
  const objectionsTo = ({ values }: Comparison) => values.flatMap((name) => indexViolation(name, rules) ?? []);
  const namesIndex = ({ field, operator }: Comparison) => field === "index" && operator === "=";
  if (!readsAll && implies(filter, (term) => namesIndex(term) && objectionsTo(term).length === 0)) return;

  const terms = comparisonsOn("index", filter);
  for (const term of terms.filter(namesIndex)) {
    for (const violation of objectionsTo(term)) yield { ...spanOf([term]), ...violation };
  }
  if (!rules.indexes && !rules.requireIndex) return;
  const example = `index=${rules.indexes?.[0] ?? "NAME"}`;
  const excludes = readsAll && (!terms.every(namesIndex) || comparisonsOn("index", filter, true).length > 0);
  if (!terms.some(namesIndex)) {
    const clause = COMMANDS.get(stage.command ?? "")?.reads === "indexed-fields" ? " to its where clause" : "";
    yield { ...spanOf([stage]), message: "This search names no index to read.", fix: `Add ${example}${clause}.` };
  } else if (excludes || !implies(filter, namesIndex)) {
    yield {
      ...spanOf([stage]),
      message: "Part of this search is not tied to an index.",
      fix: `Let the index cover every alternative, as in ${example} (a OR b).`,
    };
  }
}

/** The data sets that a stage names, by any of the spellings that commands have for them. */
export function datasetsOf(stage: Stage, reads: CommandFacts["reads"]): Dataset[] {
  const plain = () => argumentsOf(stage.tokens).filter(({ option }) => option === undefined);
  const [subsearch] = reads ? tokensOfKind(stage.tokens, "brackets") : [];
  const named = (kind: string, argument: Argument | undefined): Dataset => {
    // A subsearch could put another name first.
    const isCertain = argument && !(subsearch && subsearch.start <= argument.end);
    return { kind, name: isCertain ? argument.text : undefined, ...spanOf([argument ?? stage.head]) };
  };
  if (reads === "lookup" || reads === "datamodel") {
    const dataset = named(reads, plain()[0]);
    // Splunk's own `dnslookup` asks the resolver, and holds no data that a scope could keep from anyone.
    return stage.command === "lookup" && dataset.name === "dnslookup" ? [] : [dataset];
  }
  if (reads === "indexed-fields") {
    return clausesOf(stage.tokens, "from").map((clause) => {
      const [source] = argumentsOf(clause);
      return source?.option ? named(source.option.toLowerCase(), source) : prefixed(source ?? stage.head);
    });
  }
  if (reads !== "datasets") return stage.filter ? [] : lookupCallsIn(stage);
  if (stage.command === "from") {
    const [kind, name] = plain();
    return [name && /^\w+:?$/.test(kind?.text ?? "") ? named(kindOf(kind?.text), name) : prefixed(kind ?? stage.head)];
  }
  if (stage.command === "union") return plain().map(prefixed);
  // The other arguments of `join` are fields. With no subsearch, its last one has to be the data set.
  const datasets = plain().filter(({ text }) => text?.includes(":"));
  const hasSource = datasets.length > 0 || stage.tokens.some(({ kind }) => kind === "brackets" || kind === "macro");
  return (hasSource ? datasets : [plain().at(-1) ?? stage.head]).map(prefixed);
}

function prefixed({ text = "", start, end }: Argument): Dataset {
  const [, kind, name] = /^(\w+):(.+)$/s.exec(text) ?? [];
  return { kind: kindOf(kind), name, start, end };
}

function kindOf(prefix = ""): string {
  return prefix.toLowerCase().replace(/^input|:$/g, "");
}

/** `eval` has a function `lookup("file.csv", ...)`. */
function lookupCallsIn({ tokens }: Stage): Dataset[] {
  return levelsOf(tokens).flatMap((level) =>
    level.flatMap((token, at) => {
      if (token.kind !== "group" || !isWord(level[at - 1], "lookup")) return [];
      const [first, second] = token.tokens;
      const name = first?.kind === "string" && second?.kind === "comma" ? literalOf(first) : undefined;
      return [{ kind: "lookup", name, ...spanOf([token]) }];
    }),
  );
}

export function datasetViolation({ kind, name }: Omit<Dataset, keyof Span>, rules: SearchRules): Violation | undefined {
  if (kind !== "lookup" && kind !== "datamodel") {
    return {
      message: "This names a saved search or another data set that cannot be inspected.",
      fix: "Write its search out, in brackets.",
    };
  }
  const [noun, scope] = kind === "lookup" ? ["Lookup", rules.lookups] : ["Data model", rules.datamodels];
  const isPlain = name !== undefined && !/[\\/<]/.test(name);
  if (!scope || (isPlain && covers(scope, kind === "lookup" ? name : (name.split(".")[0] as string)))) return undefined;
  const instead = scope.length > 0 ? `Use ${scope.join(", ")}` : "Search an index instead";
  return {
    message: `${noun} ${name === undefined ? "with no plain name" : `"${shorten(name, 80)}"`} is out of scope.`,
    fix: `${instead}, or have it added to the role's ${kind}s.`,
  };
}
