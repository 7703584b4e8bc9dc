// Cuts a search into lexemes in one pass. Quotes, comments and macros end here; nesting is the parser's.
import { type Problem, type Span, SplSyntaxError } from "./tree.ts";

export interface Lexeme extends Span {
  kind: "word" | "string" | "macro" | "operator" | "comma" | "|" | "(" | ")" | "[" | "]";
  text: string;
  glued: boolean;
}

const FENCE = "```";
const SPACE = /[ \t\r\n]+/y;
const OPERATOR = /[!<>=]=|[<>=]/y;
/** A backslash makes a quote, a pipe or a backslash plain. `<<FIELD>>` is a template's placeholder. */
const WORD = /(?:[^ \t\r\n"`|()[\],=<>!\\]|\\["|\\]?|!(?!=)|<<\w{1,20}>>)+/y;
const STRING = /"(?:[^"\\]|\\.)*"/sy;
const MACRO = /`(?:[^`"]|"(?:[^"\\]|\\.)*")+`/sy;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Z}]/u;

/** `ambiguities` gathers the places that Splunk may read in another way than we do. */
export function scan(text: string, ambiguities: Problem[]): Lexeme[] {
  const lexemes: Lexeme[] = [];
  let at = 0;
  let glued = false;
  const match = (pattern: RegExp) => {
    pattern.lastIndex = at;
    return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
  };
  const unclosed = (what: string, mark: string): never => {
    const span = { start: at, end: at + mark.length };
    throw new SplSyntaxError(span, `This ${what} is never closed.`, `Close it with ${mark}, or remove it.`);
  };
  const next = (): [Lexeme["kind"], string] => {
    const first = text[at] as string;
    if (first === '"') return ["string", match(STRING) ?? unclosed("quote", '"')];
    if (first === "`") return ["macro", match(MACRO) ?? unclosed("macro", "`")];
    if (first === ",") return ["comma", first];
    if ("|()[]".includes(first)) return [first as Lexeme["kind"], first];
    const word = match(WORD);
    return word ? ["word", word] : ["operator", match(OPERATOR) as string];
  };

  while (at < text.length) {
    const gap = text.startsWith(FENCE, at)
      ? (text.indexOf(FENCE, at + FENCE.length) + 1 || unclosed("comment", FENCE)) - 1 + FENCE.length - at
      : match(SPACE)?.length;
    if (gap) {
      at += gap;
      glued = false;
      continue;
    }
    const [kind, raw] = next();
    const [start, end] = [at, at + raw.length];
    const doubt = doubtAbout(kind, raw, text[end]);
    if (doubt) ambiguities.push({ start, end, ...doubt });
    lexemes.push({ kind, text: textOf(kind, raw), glued, start, end });
    at = end;
    glued = true;
  }
  return lexemes;
}

function textOf(kind: Lexeme["kind"], raw: string): string {
  if (kind === "string") return raw.slice(1, -1).replace(/\\(["\\])/g, "$1");
  return kind === "macro" ? raw.slice(1, -1) : raw;
}

function doubtAbout(kind: Lexeme["kind"], raw: string, following: string | undefined) {
  if (kind !== "word") {
    if (!raw.includes(FENCE)) return undefined;
    return {
      message: "Splunk may take three backticks inside quotes for a comment.",
      fix: "Match them with a wildcard, or as `{3} in a regular expression.",
    };
  }
  if (INVISIBLE.test(raw)) {
    return {
      message: "This word holds an invisible character, which Splunk may take for a space.",
      fix: "Type it again, or put it in double quotes.",
    };
  }
  if (following === undefined || !raw.endsWith("\\") || !raw.replaceAll("\\\\", "").endsWith("\\")) return undefined;
  return {
    message: "Splunk may let this backslash escape the character after it.",
    fix: "Put the value in double quotes, and double each backslash.",
  };
}
