// JSON whose integers may not fit a JavaScript number: ids and nanosecond times have 19 digits.
import { randomUUID } from "node:crypto";

const ESCAPE_QUOTE_OR_NUMBER = /\\["\\]|"|-?\d[\d.eE+-]*/g;

/** An integer that a number would round becomes a string of its digits. */
export function parseExact(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  let isInString = false;
  const quoted = text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    const isRounded = !isInString && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
    return isRounded ? `"${token}"` : token;
  });
  return JSON.parse(quoted);
}

/** A bigint becomes a JSON number. */
export function stringifyExact(value: unknown): string {
  const mark = randomUUID();
  const marked = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `${mark}${item}${mark}` : item));
  return marked.replaceAll(`"${mark}`, "").replaceAll(`${mark}"`, "");
}
