import { InputError } from "./errors.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** Drops a byte order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new InputError(`${file}: is not UTF-8 text. Save it as UTF-8; PowerShell's > writes UTF-16.`);
  }
}

/** The number of the line that holds an offset, counted from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line += 1;
  return line;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "a, b and 3 more". */
export function firstFew(names: string[], most: number): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** The lookbehind keeps a long run of spaces from being searched again at each of them. */
export function onOneLine(text: string): string {
  return text.replace(/(?<!\s)\s*\n\s*/g, " ");
}

/** The candidate that a mistyped word most likely means, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(word.length / 3));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > limit) continue;
    const distance = editDistance(word.toLowerCase().slice(0, 200), candidate.toLowerCase().slice(0, 200), limit);
    if (distance > limit) continue;
    best = candidate;
    limit = distance - 1;
  }
  return best;
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearest(word, candidates);
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** Gives up with Infinity as soon as the distance must pass `limit`. */
function editDistance(a: string, b: string, limit: number): number {
  const row = new Int32Array(b.length + 1).map((_, at) => at);
  for (let i = 0; i < a.length; i += 1) {
    let diagonal = i;
    let least = i + 1;
    row[0] = least;
    for (let j = 0; j < b.length; j += 1) {
      const above = row[j + 1] as number;
      const replaced = a.charCodeAt(i) === b.charCodeAt(j) ? diagonal : diagonal + 1;
      const distance = Math.min((row[j] as number) + 1, above + 1, replaced);
      if (distance < least) least = distance;
      row[j + 1] = distance;
      diagonal = above;
    }
    if (least > limit) return Number.POSITIVE_INFINITY;
  }
  return row[b.length] as number;
}
