// Results as a person reads them.

import { isObject, type JsonObject } from "../../platform/json.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { shorten } from "../../platform/text.ts";

const MAX_CELL_CHARACTERS = 100;

export function cell(value: unknown): string {
  if (Array.isArray(value)) return value.map(cell).join(", ");
  return isObject(value) ? JSON.stringify(value) : String(value ?? "");
}

/** Each leaf of a record by its path. A list of plain values is one leaf. */
function leaves(value: unknown, path = ""): [string, string][] {
  const isBranch = isObject(value) || (Array.isArray(value) && value.some(isObject));
  if (!isBranch) return [[path, cell(value)]];
  return Object.entries(value).flatMap(([key, item]) => leaves(item, path ? `${path}.${key}` : key));
}

export function recordText(record: object): string {
  return table(leaves(record)).join("\n");
}

/** Only the last column is never shortened, since one long value would widen every row. */
export function rowsText(header: string[], rows: string[][], style: Style, footer: string): string {
  const fit = (text: string, at: number) => (at < header.length - 1 ? shorten(text, MAX_CELL_CHARACTERS) : text);
  const [first = "", ...rest] = table([header, ...rows.map((row) => row.map(fit))]);
  return [...(rows.length > 0 ? [style.bold(first), ...rest] : []), style.dim(footer)].join("\n");
}

/** A column for each of `paths` that holds anything or, with none given, for every leaf. */
export function recordsText(records: JsonObject[], paths: string[] | undefined, style: Style, footer: string): string {
  const flat = records.map((record) => new Map(leaves(record)));
  const present = new Set(flat.flatMap((record) => [...record.keys()]));
  const columns = paths?.filter((path) => present.has(path)) ?? [...present];
  const rows = flat.map((record) => columns.map((path) => record.get(path) ?? ""));
  return rowsText(columns, rows, style, footer);
}

export function countText(shown: number, total: number | undefined, next?: string): string {
  if (shown === 0) return "None found.";
  return `${shown}${total === undefined ? "" : ` of ${total}`} shown.${next ? ` Go on with ${next}, or add --all.` : ""}`;
}
