// Custom code is stored as it stands in its function. People write it from the margin.
import { INDENT } from "../../compile/python-text.ts";
import { firstCodeOffset } from "../../languages/python/outline.ts";
import { readPython } from "../../languages/python/read.ts";
import { DEFAULT_USER_CODE } from "../../playbook/field-classes.ts";

/** The lines inside a string keep their margins, which are part of its value. */
function withMargins(code: string, change: (margin: string) => string): string {
  const { strings } = readPython(code, /"""|'''|\\\n/);
  let next = 0;
  return code.replace(/\n([ \t]*)(?=\S)/g, (line, margin: string, offset: number) => {
    while ((strings[next]?.to ?? Number.POSITIVE_INFINITY) <= offset) next += 1;
    return (strings[next]?.from ?? Number.POSITIVE_INFINITY) <= offset ? line : `\n${change(margin)}`;
  });
}

/** Code that starts at the margin is indented and set off by blank lines, as the editor's is. Any other is kept as it is. */
export function expandCode(code: string): string {
  const start = firstCodeOffset(code);
  if (start < 0 || /[ \t]/.test(code[start - 1] ?? "")) return code;
  return `${withMargins(`\n${code.replace(/\n$/, "")}`, (margin) => INDENT + margin)}\n\n`;
}

export function shrinkCode(stored: string | null | undefined): string | undefined {
  if (!stored || stored === DEFAULT_USER_CODE) return undefined;
  const plain = withMargins(stored, (margin) => margin.slice(INDENT.length)).slice(1, -1);
  return expandCode(plain) === stored ? plain : stored;
}
