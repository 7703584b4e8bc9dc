// Ways to read a stage's tokens that many commands share.
import type { Span, Stage, Token } from "./tree.ts";

export function isWord(token: Token | undefined, ...words: string[]): boolean {
  return token?.kind === "word" && words.includes(token.text.toLowerCase());
}

/** The text of a word or a quoted string. */
export function literalOf(token: Token | undefined): string | undefined {
  return token?.kind === "word" || token?.kind === "string" ? token.text : undefined;
}

export function spanOf(tokens: Span[]): Span {
  return { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
}

/** The token at a position and those glued to it, up to one that `stops`. */
export function runAt(tokens: Token[], from: number, stops: (token: Token) => boolean = () => false): Token[] {
  let end = from + 1;
  for (let next = tokens[end]; next?.glued && !stops(next); next = tokens[end]) end += 1;
  return tokens.slice(from, end);
}

export interface Argument extends Span {
  /** Set for `option=value`. */
  option?: string;
  /** Undefined unless the value is all words and strings. */
  text?: string;
}

/** A stage's options and plain arguments. Commas and subsearches only part them. */
export function argumentsOf(tokens: Token[]): Argument[] {
  const parts = (token: Token) => token.kind === "comma" || token.kind === "brackets" || token.kind === "operator";
  const found: Argument[] = [];
  for (let at = 0; at < tokens.length; ) {
    const first = tokens[at] as Token;
    if (parts(first)) {
      at += 1;
      continue;
    }
    const option = tokens[at + 1]?.kind === "operator" ? literalOf(first) : undefined;
    const from = option === undefined ? at : at + 2;
    const run = runAt(tokens, from, parts);
    const texts = run.map(literalOf);
    const text = texts.includes(undefined) ? undefined : texts.join("");
    found.push({ option, text, start: first.start, end: (run.at(-1) ?? first).end });
    at = from + run.length;
  }
  return found;
}

/** The tokens of a stage that follow one of some keywords, up to the next clause. */
export function clausesOf(tokens: Token[], ...keywords: string[]): Token[][] {
  const clauses: Token[][] = [];
  let current: Token[] | undefined;
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1];
    const isName = isWord(before, "as") || before?.kind === "operator" || tokens[at + 1]?.kind === "operator";
    if (isName || !isWord(token, "from", "where", "by", "groupby")) {
      current?.push(token);
      continue;
    }
    current = isWord(token, ...keywords) ? [] : undefined;
    if (current) clauses.push(current);
  }
  return clauses;
}

/** A list of tokens, and the list inside each of its parentheses at any depth. `TERM()` and `CASE()` hold plain text. */
export function levelsOf(tokens: Token[], found: Token[][] = []): Token[][] {
  found.push(tokens);
  for (const [at, token] of tokens.entries()) {
    const isText = token.kind === "group" && token.glued && /^(TERM|CASE)$/.test(literalOf(tokens[at - 1]) ?? "");
    if (token.kind === "group" && !isText) levelsOf(token.tokens, found);
  }
  return found;
}

/** The tokens of one kind in a stage, inside parentheses too. */
export function tokensOfKind<Kind extends Token["kind"]>(tokens: Token[], kind: Kind): (Token & { kind: Kind })[] {
  const found: Token[] = [];
  const visit = (token: Token) => {
    if (token.kind === kind) found.push(token);
    if (token.kind === "group") token.tokens.forEach(visit);
  };
  tokens.forEach(visit);
  return found as (Token & { kind: Kind })[];
}

/** Every stage of a search, those in brackets included. */
export function allStages(stages: Stage[], found: Stage[] = []): Stage[] {
  for (const stage of stages) {
    found.push(stage);
    for (const brackets of tokensOfKind(stage.tokens, "brackets")) allStages(brackets.stages, found);
  }
  return found;
}
