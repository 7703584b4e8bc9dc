// A search as the parser gives it: a pipeline of stages, each with its tokens.

export interface Span {
  start: number;
  end: number;
}

/** Something wrong with a piece of a search, and how to write it instead. */
export interface Problem extends Span {
  message: string;
  fix: string;
}

interface Placed extends Span {
  /** No white space or comment parts it from the token before. */
  glued: boolean;
}

export type Token =
  /** A string's text is without its quotes and escapes; a macro's, without its backticks. */
  | (Placed & { kind: "word" | "string" | "macro" | "operator" | "comma"; text: string })
  | (Placed & { kind: "group"; tokens: Token[] })
  | (Placed & { kind: "brackets"; stages: Stage[] });

export interface Stage extends Span {
  /** In lower case. Absent when a macro stands in its place. */
  command?: string;
  /** Where the command is named; for an implied `search`, the whole stage. */
  head: Span;
  tokens: Token[];
  /** No stage feeds it, so it has to find its own rows. */
  opens: boolean;
  /** A pipe stands before it. */
  piped: boolean;
  /** What chooses events: all of a `search`, or the `where` clause of `tstats`. */
  filter?: Expression;
}

export type Expression =
  | { kind: "and" | "or"; children: Expression[] }
  | { kind: "not"; child: Expression }
  | Comparison
  /** A keyword, a phrase, a macro or a subsearch. */
  | { kind: "term" };

export interface Comparison extends Span {
  kind: "comparison";
  field: string;
  /** `IN` and `::` are given as `=`. */
  operator: string;
  /** Undefined for a value that is not plain text, such as a subsearch. */
  values: (string | undefined)[];
}

export class SplSyntaxError extends Error {
  readonly problem: Problem;

  constructor({ start, end }: Span, message: string, fix: string) {
    super(message);
    this.problem = { start, end, message, fix };
  }
}
