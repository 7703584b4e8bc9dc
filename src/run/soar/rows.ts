// Walking the part of a datapath that follows its source. Each `*` multiplies the rows.
import type { Step } from "../../playbook/datapath.ts";
import type { GuessId } from "./guesses.ts";
import { isDict } from "./values.ts";

/** One cell for each path, and the item that it took from each list on the way. */
export interface WalkedRow {
  cells: unknown[];
  picks: [list: unknown[], index: number][];
}

interface Cursor {
  column: number;
  value: unknown;
  steps: Step[];
}

type Assume = (id: GuessId) => void;

export function walk(record: unknown, paths: Step[][], assume: Assume): WalkedRow[] {
  const cursors = paths.map((steps, column) => ({ column, value: record, steps }));
  return expand(cursors, { cells: paths.map(() => null), picks: [] }, assume);
}

function expand(cursors: Cursor[], row: WalkedRow, assume: Assume): WalkedRow[] {
  const atLists: (Cursor & { value: unknown[] })[] = [];
  for (const { column, value: from, steps } of cursors) {
    const star = steps.indexOf("*");
    const value = (star < 0 ? steps : steps.slice(0, star)).reduce(child, from);
    if (star < 0) row.cells[column] = value;
    else if (Array.isArray(value) && value.length > 0) atLists.push({ column, value, steps: steps.slice(star + 1) });
    else assume("empty-wildcard");
  }
  if (atLists.length === 0) return [row];
  const lists = [...new Set(atLists.map(({ value }) => value))];
  if (lists.length > 1) assume("sibling-lists");
  const length = Math.max(...lists.map((list) => list.length));
  return Array.from({ length }, (_, index) =>
    expand(
      atLists.map((cursor) => ({ ...cursor, value: cursor.value[index] ?? null })),
      { cells: [...row.cells], picks: [...row.picks, ...lists.map((list): [unknown[], number] => [list, index])] },
      assume,
    ),
  ).flat();
}

function child(parent: unknown, step: Step): unknown {
  if (Array.isArray(parent)) return typeof step === "number" ? (parent[step] ?? null) : null;
  return isDict(parent) && Object.hasOwn(parent, step) ? (parent[step] ?? null) : null;
}

/** A record in which each list that the rows walked has only their items. */
export function narrowed(record: unknown, rows: WalkedRow[]): unknown {
  const kept = new Map<unknown[], Set<number>>();
  for (const [list, index] of rows.flatMap(({ picks }) => picks))
    kept.set(list, (kept.get(list) ?? new Set()).add(index));
  const copy = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.filter((_, index) => kept.get(value)?.has(index) ?? true).map(copy);
    return isDict(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)])) : value;
  };
  return [...kept].every(([list, indexes]) => indexes.size >= list.length) ? record : copy(record);
}

/** Lines up columns by position. One value repeats, and a short column is padded with None. */
export function zip(columns: unknown[][]): unknown[][] {
  const length = Math.max(0, ...columns.map((column) => column.length));
  return Array.from({ length }, (_, at) => columns.map((column) => column[column.length === 1 ? 0 : at] ?? null));
}
