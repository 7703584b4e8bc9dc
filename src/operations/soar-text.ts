// How SOAR's records read as text. It runs after redaction, so cutting a cell cannot hide a secret from it.
import { type Style, table } from "../platform/terminal.ts";
import { shorten } from "../platform/text.ts";
import type { Fields } from "../soar/client.ts";

export interface Listing {
  /** Of all matches, not of this page. */
  count: number;
  /** Set if more follow. */
  next_page?: number;
  data: Fields[];
  /** Not everything was searched, so more may match. */
  partial?: true;
  /** What was not searched, or where else to look. */
  note?: string;
}

const CELL_LENGTH = 60;
const INLINE_LENGTH = 100;

export function plain(value: unknown): string {
  if (Array.isArray(value) && !value.some((item) => typeof item === "object")) return value.join(", ");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

/** A foreign key reads as its name, and a time to the second. */
export function cellOf(row: Fields, field: string): string {
  const value = typeof row[field] === "number" ? row[`_pretty_${field}`] || row[field] : row[field];
  return plain(value).replace(/^([\d-]{10}T[\d:]{8})\.\d+Z$/, "$1Z");
}

/** `columns` is field names, separated by spaces. */
export function rowLines(rows: Fields[], columns: string, style: Style, cellLength = CELL_LENGTH): string[] {
  if (rows.length === 0) return [];
  const fields = columns.split(" ");
  const cells = rows.map((row) => fields.map((field) => shorten(cellOf(row, field), cellLength)));
  const [heading = "", ...lines] = table([fields.map((field) => field.toUpperCase()), ...cells]);
  return [style.bold(heading), ...lines];
}

export function listingText({ count, next_page, data, note }: Listing, lines: string[], style: Style): string {
  const more = next_page === undefined ? "" : ` The next page is ${next_page}.`;
  if (count === 0) return note ?? style.dim("None found.");
  return [...lines, style.dim(`${data.length} of ${count} shown.${more}`), ...(note ? [note] : [])].join("\n");
}

/** One field a line, less those that are empty. */
export function recordText(record: Fields, style: Style): string {
  const entries = Object.entries(record).filter(
    ([field, value]) => !field.startsWith("_pretty_") && !/^({})?$/.test(plain(value)),
  );
  const width = entries.reduce((most, [field]) => Math.max(most, field.length), 0);
  const lines = entries.map(([field, value]) => {
    const name = typeof value === "number" && record[`_pretty_${field}`];
    const isLong = typeof value === "object" && plain(value).length > INLINE_LENGTH;
    const text = isLong ? JSON.stringify(value, null, 2) : `${plain(value)}${name ? ` (${name})` : ""}`;
    return text.includes("\n")
      ? `${style.dim(field)}\n${indented(text)}`
      : `${style.dim(field.padEnd(width))}  ${text}`;
  });
  return lines.join("\n");
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
