// One search, judged by our parser and then by Splunk's, which alone knows what the macros stand for.

import { checkSpl, commandViolation, syntaxAndCommandProblems } from "../languages/spl/check.ts";
import { COMMANDS } from "../languages/spl/commands.ts";
import { macrosIn } from "../languages/spl/macros.ts";
import { parseSpl, type Search } from "../languages/spl/parse.ts";
import { withPositions } from "../languages/spl/positions.ts";
import { mostRows } from "../languages/spl/rows.ts";
import type { Job, SearchRules } from "../languages/spl/rules.ts";
import type { Problem } from "../languages/spl/tree.ts";
import { describeError } from "../platform/errors.ts";
import type { ParserAnswer } from "../splunk/client.ts";

export interface SearchCheckOptions {
  rules: SearchRules;
  job: Job;
  /** The text works on the rows of another search, as an alert's condition does. */
  fed?: boolean;
  /** Absent where the policy does not use Splunk's parser. */
  parser?: { isRequired: boolean; parse(search: string): Promise<ParserAnswer> };
}

export interface CheckedSearch {
  reasons: string[];
  /** The text that was judged, in a form that every backend runs as we read it. */
  runnable: string;
  mostRows: number;
}

export async function checkSearch(
  text: string,
  { rules, job, fed, parser }: SearchCheckOptions,
): Promise<CheckedSearch> {
  const search = parseSpl(text, { fed });
  const needsExpansion = parser !== undefined && macrosIn(search).length > 0;
  const reasons = describeProblems(
    text,
    needsExpansion ? syntaxAndCommandProblems(search, rules) : checkSpl(search, rules, job),
  );
  const runnable = runnableForm(text, search);
  const read = { runnable, mostRows: mostRows(search.stages) };
  if (reasons.length > 0 || !parser) return { reasons, ...read };

  let answer: ParserAnswer;
  try {
    answer = await parser.parse(fed ? `| makeresults ${runnable}` : withCommand(runnable));
  } catch (error) {
    const reason = `Splunk's parser has to see this search, and cannot. ${describeError(error)}`;
    return { reasons: parser.isRequired || needsExpansion ? [reason] : [], ...read };
  }
  if ("rejection" in answer) return { reasons: [`Splunk's parser rejects it: ${answer.rejection}`], ...read };

  const commands = answer.commands.slice(fed ? 1 : 0);
  if (!needsExpansion) {
    const violations = commands.flatMap(({ command }) => commandViolation(command.toLowerCase(), rules) ?? []);
    return { reasons: violations.map(({ message }) => `As Splunk reads it, ${message}`), ...read };
  }
  if (commands.some(({ rawargs }) => rawargs === undefined)) {
    return { reasons: ["Splunk's parser does not say what the macros stand for. Write them out."], ...read };
  }
  const expansion = commands.map(({ command, rawargs }) => `| ${command} ${rawargs}`).join(" ");
  const expanded = await checkSearch(fed ? expansion : expansion.replace(/^\| (?=search )/, ""), { rules, job, fed });
  return { ...expanded, reasons: expanded.reasons.map((reason) => `With its macros expanded, ${reason}`) };
}

function describeProblems(text: string, problems: Problem[]): string[] {
  return withPositions(text, problems).map(
    ({ line, column, message, fix, text: near }) => `at ${line}:${column}${near && ` (${near})`}: ${message} ${fix}`,
  );
}

/**
 * Backends guess whether to put `search` in front. One takes `|tstats` with no space for a keyword search of the
 * default indexes; another may take a leading `rest` for the command. So the opening is made plain.
 */
function runnableForm(text: string, { stages: [first] }: Search): string {
  if (!first) return text;
  const rest = text.slice(first.start);
  if (first.piped || !first.opens) return `| ${rest}`;
  const word = /^\w*/.exec(rest)?.[0].toLowerCase() ?? "";
  const isNamed = first.tokens[0]?.start !== first.start;
  if (isNamed) return `search ${rest.slice(word.length).trimStart()}`;
  return COMMANDS.has(word) ? `search ${rest}` : rest;
}

function withCommand(runnable: string): string {
  return /^(\||search )/.test(runnable) ? runnable : `search ${runnable}`;
}
