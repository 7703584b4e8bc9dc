// Text on its way to a terminal.
import { onOneLine } from "./text.ts";

/** Colours by meaning. Each is the identity where colour is off. */
export type Style = Record<"good" | "bad" | "warn" | "dim" | "bold" | "name", (text: string) => string>;

const same = (text: string) => text;
export const PLAIN: Style = { good: same, bad: same, warn: same, dim: same, bold: same, name: same };

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Spells out the characters that move the cursor, start an escape sequence or reorder text. Valid inside JSON too. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON-like data with every string made printable. Nearly always that is the same data, which is not copied. */
export function printableData<Data>(data: Data): Data {
  if (isPrintable(data)) return data;
  if (typeof data === "string") return printable(data) as Data;
  if (Array.isArray(data)) return data.map(printableData) as Data;
  const entries = Object.entries(data as object).map(([key, value]) => [printable(key), printableData(value)]);
  return Object.fromEntries(entries) as Data;
}

function isPrintable(data: unknown): boolean {
  if (typeof data === "string") return data.search(CONTROLS) < 0;
  if (typeof data !== "object" || data === null) return true;
  if (Array.isArray(data)) return data.every(isPrintable);
  for (const key in data) if (!isPrintable(key) || !isPrintable(data[key as keyof object])) return false;
  return true;
}

/** Rows with their columns aligned. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(onOneLine));
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return cells.map((row) =>
    row
      .map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell))
      .join("  ")
      .trimEnd(),
  );
}

/** Lines of a diff hunk, coloured by their first character. */
export function hunkLines(lines: string[], style: Style): string[] {
  return lines.map((line) =>
    line[0] === "+" ? style.good(line) : line[0] === "-" ? style.bad(line) : style.dim(line),
  );
}
