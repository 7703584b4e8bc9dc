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

function startsAtMargin(code: string): boolean {
  const start = firstCodeOffset(code);
  return start >= 0 && !/[ \t]/.test(code[start - 1] ?? "");
}

/** Code that starts at the margin is indented. Any other is kept as it is. */
export function fromMargin(code: string): string {
  return startsAtMargin(code) ? withMargins(`\n${code}`, (margin) => INDENT + margin).slice(1) : code;
}

/** The reverse, where that loses nothing. */
export function toMargin(code: string): string {
  const plain = withMargins(`\n${code}`, (margin) => margin.slice(INDENT.length)).slice(1);
  return fromMargin(plain) === code ? plain : code;
}

/** A block's code is also set off by blank lines, as the editor's is. */
export function expandCode(code: string): string {
  return startsAtMargin(code) ? `\n${fromMargin(code.replace(/\n$/, ""))}\n\n` : code;
}

export function shrinkCode(stored: string | null | undefined): string | undefined {
  if (!stored || stored === DEFAULT_USER_CODE) return undefined;
  const plain = withMargins(stored, (margin) => margin.slice(INDENT.length)).slice(1, -1);
  return expandCode(plain) === stored ? plain : stored;
}
