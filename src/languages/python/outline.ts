// Finds a module's top-level statements without parsing it.

export const STRING = String.raw`"""(?:[^"\\]+|\\[^]|"(?!""))*(?:"""|$)|'''(?:[^'\\]+|\\[^]|'(?!''))*(?:'''|$)|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?`;
const TOKEN = new RegExp(`${STRING}|#[^\\n]*|\\\\\\n|[([{}\\])]|\\n(?=[A-Za-z_@])`, "g");

export interface Statement {
  /** Set for a `def` or `class`. */
  name?: string;
  /** With its decorators, and everything up to the next statement. */
  text: string;
}

/** Splits a module at each statement in the first column; the pieces join up to the same text. */
export function topLevelStatements(python: string): Statement[] {
  const statements: Statement[] = [];
  let start = 0;
  let lastLine = 0;
  let depth = 0;
  const close = (end: number) => {
    const name = /^(?:async +)?(?:def|class) +(\w+)/.exec(python.slice(lastLine, end))?.[1];
    statements.push({ name, text: python.slice(start, end) });
    start = end;
  };
  for (const { 0: token, index } of python.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth += 1;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
    else if (token === "\n" && depth === 0) {
      if (python[lastLine] !== "@") close(index + 1);
      lastLine = index + 1;
    }
  }
  close(python.length);
  return statements;
}

const LITERAL = new RegExp(`${STRING}|#[^\\n]*`, "g");

/** The same text, offset for offset, with comments and the insides of strings blanked. */
export function withoutLiterals(python: string): string {
  return python.replace(LITERAL, (literal) => {
    const blank = literal.includes("\n") ? literal.replace(/[^\n]/g, " ") : " ".repeat(literal.length);
    return literal[0] === "#" || literal.length < 2 ? blank : `"${blank.slice(2)}"`;
  });
}

/** What stands between the quotes of each string, with the offset of its opening quote. */
export function stringsIn(python: string): { text: string; offset: number }[] {
  return [...python.matchAll(LITERAL)]
    .filter(([literal]) => literal[0] !== "#")
    .map(({ 0: literal, index }) => ({ text: literal.replace(/^("""|'''|["'])([\s\S]*)\1$/, "$2"), offset: index }));
}
