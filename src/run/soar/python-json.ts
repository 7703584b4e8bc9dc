// JSON as Python reads and writes it: `1.0` stays a float, a long integer keeps its digits, and NaN is a number.
import { ExactNumber } from "./values.ts";

const MAY_BE_INEXACT = /(?:\.0|\d{16}|e\+\d+|NaN|Infinity)(?:[,\]}]|$)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.e+-]*|Infinity)|NaN/g;
/** A noncharacter, which no text is meant to hold. */
const MARK = "\ufdd0";
const MARKED = /"\ufdd0(-?(?:\d[\d.e+-]*|Infinity)|NaN)"/g;

let hasExactNumbers = false;

export function parsePythonJson(text: string): unknown {
  if (!MAY_BE_INEXACT.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' || JSON.stringify(Number(token)) === token ? token : `"${MARK}${token}"`,
  );
  return JSON.parse(marked, (_key, value) => {
    if (typeof value !== "string" || value[0] !== MARK) return value;
    hasExactNumbers = true;
    return new ExactNumber(value.slice(1));
  });
}

export function printPythonJson(value: unknown): string {
  // A replacer is slow, and most processes never meet such a number.
  if (!hasExactNumbers) return JSON.stringify(value);
  const marked = JSON.stringify(value, function (this: Record<string, unknown>, key, item) {
    return this[key] instanceof ExactNumber ? MARK + this[key].text : item;
  });
  return marked.replace(MARKED, "$1");
}

export function jsonOrText(text: string): unknown {
  try {
    return parsePythonJson(text);
  } catch {
    return text;
  }
}
