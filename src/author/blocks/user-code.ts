// Custom code is stored as it stands in its function. People write it from the margin.
import { INDENT } from "../../compile/python-text.ts";
import { STRING } from "../../languages/python/outline.ts";
import { DEFAULT_USER_CODE } from "../../playbook/field-classes.ts";

/** Strings and comments are matched only to be passed over, so that a multi-line string keeps its value. */
const MARGIN = new RegExp(`${STRING}|#[^\\n]*|\\n([ \\t]*)(?=\\S)`, "g");

function withMargins(code: string, change: (margin: string) => string): string {
  return code.replace(MARGIN, (token, margin?: string) => (margin === undefined ? token : `\n${change(margin)}`));
}

/** Code that starts at the margin is indented and set off by blank lines, as the editor's is. Any other is kept as it is. */
export function expandCode(code: string): string {
  if (!/^[^\s#]/.test(/^[ \t]*[^\s#]/m.exec(code)?.[0] ?? "")) return code;
  return `${withMargins(`\n${code.replace(/\n$/, "")}`, (margin) => INDENT + margin)}\n\n`;
}

export function shrinkCode(stored: string | null | undefined): string | undefined {
  if (!stored || stored === DEFAULT_USER_CODE) return undefined;
  const plain = withMargins(stored, (margin) => margin.slice(INDENT.length)).slice(1, -1);
  return expandCode(plain) === stored ? plain : stored;
}
