// Whether two pieces of Python are the same but for the names of blocks, inputs and outputs.

const TOKEN = /#.*|("""|''')[\s\S]*?\1|(["'])(?:\\.|(?!\2)[^\\\n])*\2|\.?\w+/g;
const DATAPATH = /^.[\w-]+:(?!\/\/)[\w.:*-]+.$/;
/** What stands before a text that names a block, or that only goes to the log. */
const TAKES_NAME = /(\b(name|key|value)=|_names?=\[[^\]]*|\bdebug\()$/;
const MARK = "\0";

/**
 * Without comments, docstrings and blank lines, and with one mark in place of each name. The editor builds variables
 * from names, so parts of those count. Other texts stay, since "block ip" is no renaming of "block domain".
 * `keys` are the names that may also stand alone as a text.
 */
export function withoutNames(python: string, names: string[], keys: string[] = []): string {
  const words = names
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/\W/g, "."));
  const pattern = new RegExp(`(?<![a-z\\d])(${words.join("|") || MARK})(?![a-z\\d])`, "gi");
  const code = python.replace(TOKEN, (token, triple: string | undefined, quote: string | undefined, at: number) => {
    const before = python.slice(python.lastIndexOf("\n", at) + 1, at);
    if (token.startsWith("#")) return "";
    if ((triple || quote) && /\b(fr?|rf)$/i.test(before))
      return token.replace(/\{[^{}]*\}/g, (field) => field.replace(pattern, MARK));
    if (triple) return before.trim() === "" && /(^|:)\s*$/.test(python.slice(Math.max(0, at - 40), at)) ? "" : token;
    if (quote && keys.includes(token.slice(1, -1))) return MARK;
    const mayName = quote ? DATAPATH.test(token) || TAKES_NAME.test(before) : !token.startsWith(".");
    return mayName ? token.replace(pattern, MARK) : token;
  });
  return code.replace(/\s*\n/g, "\n").trim();
}

/** The names that two lists do not have in the same place. */
export function displaced(one: string[], other: string[]): string[] {
  return [...one.filter((name, at) => name !== other[at]), ...other.filter((name, at) => name !== one[at])];
}
