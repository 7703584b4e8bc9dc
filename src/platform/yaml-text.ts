// What every reader of YAML does about text as people save it. The parser is slow to load, so it is not imported here.

/**
 * The parser knows no lone CR, and would take a whole file for its first comment. An assistant may leave its code fence
 * round the text, and blanking that keeps the line numbers.
 */
export function plainYaml(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2");
}

/** As numbers, 007, 3.10 and long ids would change, so they stay text until a schema asks for a number. */
export function keepSpelling(scalar: { value: unknown; source?: string }): void {
  if (typeof scalar.value === "number" && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
}

/** What to do about the parser's error with this code. */
export function likelyCure(code: string, text: string): string {
  if (code === "TAB_AS_INDENT" || /^\t/m.test(text)) return "Indent with spaces.";
  if (code === "DUPLICATE_KEY") return "Rename or remove one.";
  if (/(^ *|:)\u00a0/m.test(text)) return "It holds no-break spaces, as text from a web page does; replace them.";
  if (/^<{7} /m.test(text)) return "It holds git conflict markers. Finish the merge first.";
  if (/^ *\/\//m.test(text)) return "Start a comment with #, or remove it.";
  return 'Put text that holds ": " or starts with a symbol in quotes.';
}
