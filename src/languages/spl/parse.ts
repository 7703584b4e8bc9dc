import { COMMANDS } from "./commands.ts";
import { parseExpression } from "./expression.ts";
import { type Lexeme, scan } from "./scanner.ts";
import { clausesOf, isWord, spanOf } from "./tokens.ts";
import { type Problem, type Span, SplSyntaxError, type Stage, type Token } from "./tree.ts";

export const SPL_LIMITS = { characters: 200_000, depth: 50 } as const;

export interface Search {
  /** Empty if the text does not parse. */
  stages: Stage[];
  error?: Problem;
  /** Places that parse, but that Splunk may read in another way. */
  ambiguities: Problem[];
}

/** The whole search and a subsearch find their own rows. A template, as after `foreach`, is fed by its stage. */
type Setting = "search" | "subsearch" | "template";

const COMMAND_NAME = /^[a-z_]\w*$/i;

/** Never throws, and takes time in proportion to the text. A `fed` text works on the rows of another search. */
export function parseSpl(text: string, { fed = false } = {}): Search {
  const ambiguities: Problem[] = [];
  try {
    const start = { start: 0, end: 0 };
    if (text.length > SPL_LIMITS.characters) {
      throw new SplSyntaxError(start, `The search is longer than ${SPL_LIMITS.characters} characters.`, "Shorten it.");
    }
    const lexemes = scan(text, ambiguities);
    const [first] = lexemes;
    if (first?.kind === "word" && /^@spl2/i.test(first.text)) {
      throw new SplSyntaxError(first, "This is SPL2, which is another language.", "Write the search in SPL.");
    }
    return { stages: new Parser(lexemes).whole(fed ? "template" : "search", start), ambiguities };
  } catch (error) {
    if (error instanceof SplSyntaxError) return { stages: [], error: error.problem, ambiguities };
    throw error;
  }
}

class Parser {
  private at = 0;
  private depth = 0;

  constructor(private readonly lexemes: Lexeme[]) {}

  whole(setting: Setting, start: Span): Stage[] {
    const stages = this.pipeline(setting, start);
    const extra = this.lexemes[this.at];
    if (!extra) return stages;
    throw new SplSyntaxError(extra, `This ${extra.text} closes nothing.`, "Remove it, or put it in double quotes.");
  }

  private pipeline(setting: Setting, opening: Span): Stage[] {
    const stages: Stage[] = [];
    let pipe = this.take("|");
    do {
      const opens = stages.length === 0 && setting !== "template";
      const implied = opens && !pipe && this.impliesSearch(setting);
      stages.push(this.stage(pipe ?? opening, implied, opens, pipe !== undefined));
      pipe = this.take("|");
    } while (pipe);
    return stages;
  }

  /** At the very start even `makeresults` is a keyword. In brackets, Splunk takes a leading name for a command. */
  private impliesSearch(setting: Setting): boolean {
    const [first, second] = [this.lexemes[this.at], this.lexemes[this.at + 1]];
    if (first?.kind !== "word" || !COMMAND_NAME.test(first.text) || second?.kind === "operator") return true;
    if (first.text.toLowerCase() === "search") return false;
    return setting === "search" || first.text === "NOT" || (first.text === "index" && second?.text === "IN");
  }

  /** A long search has very many stages, and one that is made by spreading takes several times the memory. */
  private stage(before: Span, implied: boolean, opens: boolean, piped: boolean): Stage {
    const first = this.lexemes[this.at];
    const name = implied ? "search" : first?.kind === "word" ? first.text.toLowerCase() : undefined;
    const all = this.tokens(COMMANDS.get(name ?? "")?.template ? "template" : "subsearch");
    if (!first || all.length === 0) {
      throw new SplSyntaxError(before, "A search or a command is missing here.", "Write one, or remove what is empty.");
    }
    const span = spanOf(all);
    const { start, end } = span;
    if (!implied && first.kind === "macro") return { head: first, tokens: all, start, end, opens, piped };
    if (!implied && (!COMMAND_NAME.test(name ?? "") || (all[1]?.kind === "operator" && all[1].glued))) {
      throw new SplSyntaxError(
        first,
        "This is not the name of a command.",
        "Follow a pipe with a command and a space. To search for | or [, put it in double quotes.",
      );
    }
    const tokens = implied ? all : all.slice(1);
    const command = name as string;
    return {
      command,
      head: implied ? span : first,
      tokens,
      filter: filterOf(command, tokens),
      start,
      end,
      opens,
      piped,
    };
  }

  private tokens(inBrackets: Setting): Token[] {
    const tokens: Token[] = [];
    for (let lexeme = this.lexemes[this.at]; lexeme; lexeme = this.lexemes[this.at]) {
      const { kind, start, glued } = lexeme;
      if (kind === "|" || kind === "]" || kind === ")") break;
      this.at += 1;
      if (kind === "(") {
        const [inner, end] = this.nested(lexeme, ")", () => this.tokens(inBrackets));
        tokens.push({ kind: "group", tokens: inner, start, end, glued });
      } else if (kind === "[") {
        const [stages, end] = this.nested(lexeme, "]", () => this.pipeline(inBrackets, lexeme));
        tokens.push({ kind: "brackets", stages, start, end, glued });
      } else tokens.push(lexeme as Token);
    }
    return tokens;
  }

  private nested<Inner>(opener: Lexeme, closer: ")" | "]", read: () => Inner): [Inner, end: number] {
    this.depth += 1;
    if (this.depth > SPL_LIMITS.depth) {
      throw new SplSyntaxError(opener, `The search nests more than ${SPL_LIMITS.depth} deep.`, "Flatten it.");
    }
    const inner = read();
    this.depth -= 1;
    const closing = this.take(closer);
    if (closing) return [inner, closing.end];
    throw new SplSyntaxError(
      opener,
      `This ${opener.text} is never closed.`,
      `Close it with ${closer}, or put it in double quotes.`,
    );
  }

  private take(kind: Lexeme["kind"]): Lexeme | undefined {
    return this.lexemes[this.at]?.kind === kind ? this.lexemes[this.at++] : undefined;
  }
}

function filterOf(command: string, tokens: Token[]) {
  const reads = COMMANDS.get(command)?.reads;
  if (reads === "events" || reads === "index-facts") return parseExpression(tokens);
  if (reads !== "indexed-fields") return undefined;
  const [clause = [], second] = clausesOf(tokens, "where");
  if (!second) return parseExpression(clause, true);
  const last = tokens.findLast((token) => isWord(token, "where")) as Token;
  throw new SplSyntaxError(last, `${command} takes one where clause.`, "Join the conditions with AND.");
}
