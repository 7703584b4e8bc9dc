// Changes to the rows of a custom list, each read back.

import { InputError } from "../platform/errors.ts";
import { count } from "../platform/text.ts";
import { assertApplied, titleOf } from "./changes.ts";
import type { Fields, Row, SoarClient } from "./client.ts";
import { findOne } from "./find.ts";

export const rowsOf = ({ content }: Fields): unknown[][] =>
  Array.isArray(content) ? content.map((row) => (Array.isArray(row) ? row : [row])) : [];
export const findList = (soar: SoarClient, listReference: string | number) =>
  findOne(soar, "decided_list", listReference);

/** SOAR may fill a short row with nulls. */
function unpadded(cells: unknown[]): string[] {
  const texts = cells.map((cell) => String(cell ?? ""));
  return texts.slice(0, texts.findLastIndex(Boolean) + 1);
}

export interface ListChange {
  body: Fields;
  expected: unknown[][];
  /** Picks, from the rows as they are read back, those that should equal `expected`. */
  changed(stored: unknown[][]): unknown[][];
}

export function appending(list: Row, row: unknown[]): ListChange {
  // A playbook may be appending at the same time.
  const isOurs = (cells: unknown[]) => String(unpadded(cells)) === String(unpadded(row));
  return {
    body: { append_rows: [row] },
    expected: [row],
    changed: (stored) => stored.slice(rowsOf(list).length).filter(isOurs).slice(0, 1),
  };
}

export function updating(list: Row, index: number, row: unknown[]): ListChange {
  const { length } = rowsOf(list);
  if (index >= length)
    throw new InputError(`${list.name} has no row ${index}: it has ${count(length, "row")}, numbered from 0.`);
  return {
    body: { update_rows: { [index]: row } },
    expected: [row],
    changed: (stored) => stored.slice(index, index + 1),
  };
}

export function replacing(rows: unknown[][]): ListChange {
  return { body: { content: rows }, expected: rows, changed: (stored) => stored };
}

/** Gives all the rows afterwards. */
export async function changeList(soar: SoarClient, list: Row, { body, expected, changed }: ListChange) {
  await soar.post(`decided_list/${list.id}`, body);
  const stored = rowsOf(await findList(soar, list.id));
  assertApplied(
    titleOf("custom list", list),
    { rows: changed(stored).map(unpadded) },
    { rows: expected.map(unpadded) },
  );
  return stored;
}
