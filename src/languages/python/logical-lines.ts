// Cuts code into its statements without parsing it, so that a question about a few of them need not parse the rest.

export interface LogicalLine {
  /** The offset of its first character that is not blank. */
  from: number;
  /** Brackets, strings and backslashes may carry it over several lines. */
  text: string;
  isIndented: boolean;
}

const TRIPLE_QUOTED = /"""(?:[^"\\]+|\\[\s\S]|"(?!""))*(?:""")?|'''(?:[^'\\]+|\\[\s\S]|'(?!''))*(?:''')?/.source;
const QUOTED = /"(?:[^"\\\n]+|\\\r?[\s\S])*"?|'(?:[^'\\\n]+|\\\r?[\s\S])*'?/.source;
const SKIPPED = new RegExp(`${TRIPLE_QUOTED}|${QUOTED}|#.*|\\\\\\r?\\n?`, "y");
const BLANKS_AND_COMMENTS = /(?:\s+|#.*)*/y;

function endOf(pattern: RegExp, code: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(code) ? pattern.lastIndex : at;
}

/** A compound statement gives one for its header, and one for each statement of its body. */
export function logicalLines(code: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  for (let at = endOf(BLANKS_AND_COMMENTS, code, 0); at < code.length; at = endOf(BLANKS_AND_COMMENTS, code, at)) {
    const from = at;
    for (let depth = 0; at < code.length; ) {
      const mark = code[at];
      // A bracket that is never closed must not swallow the functions after it.
      if (mark === "\n" && (depth <= 0 || code.startsWith("def ", at + 1))) break;
      if (mark === "(" || mark === "[" || mark === "{") depth += 1;
      else if (mark === ")" || mark === "]" || mark === "}") depth -= 1;
      at = mark === '"' || mark === "'" || mark === "#" || mark === "\\" ? endOf(SKIPPED, code, at) : at + 1;
    }
    lines.push({ from, text: code.slice(from, at), isIndented: from > 0 && code[from - 1] !== "\n" });
  }
  return lines;
}

/** The line as code that parses by itself, with everything at the same offset. */
export function standingAlone({ text }: LogicalLine): string {
  // What follows such a header on its line is a statement of its own.
  const clause = /^(else|try|finally|except\b[^:]*)\s*:/.exec(text)?.[0];
  if (clause) return `${"0;".padEnd(clause.length)}${text.slice(clause.length)}`;
  if (!/^(if|elif|while|for|with|def)\b/.test(text)) return text;
  return `${text.replace(/^elif/, "if  ")}${/:\s*(#.*)?\r?$/.test(text) ? "\n pass" : ""}`;
}
