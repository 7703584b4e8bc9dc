// Custom lists.
import type { JsonObject } from "../../../platform/json.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { cellOf } from "../records.ts";
import { isNone, listOf, str } from "../values.ts";
import { type Api, ok, refused, type Tuple, takes } from "./call.ts";

function onList(
  parameters: string,
  answer: (rows: unknown[][], args: JsonObject, run: PlaybookRun) => unknown,
  ...more: unknown[]
) {
  return takes(`list_name ${parameters}`, (args, run) => {
    const rows = run.instance.records.lists.get(str(args.list_name));
    return rows ? answer(rows, args, run) : refused(run, `There is no custom list "${str(args.list_name)}".`, ...more);
  });
}

export function storeList(run: PlaybookRun, name: unknown, rows: unknown[], change: string): Tuple {
  run.instance.records.lists.set(
    str(name),
    rows.map((row) => listOf(row).map(cellOf)),
  );
  run.changed(`list ${str(name)}: ${change}`);
  return ok();
}

function matchesIn(rows: unknown[][], values: unknown, column: number): JsonObject {
  const wanted = listOf(values).map(cellOf);
  const matches = rows
    .map((value, index) => ({ index, value }))
    .filter(({ value }) => value.some((cell, at) => (column < 0 || at === column) && wanted.includes(cellOf(cell))));
  return { matches };
}

const addRow = takes("list_name values", ({ list_name, values }, run) => {
  const rows = run.instance.records.lists.get(str(list_name)) ?? [];
  return storeList(run, list_name, [...rows, values], `added ${JSON.stringify(listOf(values))}`);
});

const setRows = takes("list_name values", ({ list_name, values }, run) =>
  storeList(run, list_name, listOf(values), `set to ${JSON.stringify(values)}`),
);

export const LISTS: Api = {
  get_list: onList(
    "values column_index",
    (rows, { values, column_index }) => ok(isNone(values) ? rows : matchesIn(rows, values, Number(column_index ?? -1))),
    null,
  ),
  add_list: addRow,
  set_list: setRows,
  remove_list: onList("empty_list", (_rows, { list_name, empty_list }, run) => {
    if (empty_list) return storeList(run, list_name, [], "emptied");
    run.instance.records.lists.delete(str(list_name));
    run.changed(`list ${str(list_name)}: removed`);
    return ok();
  }),
  check_list: onList(
    "value case_sensitive substring",
    (rows, { value, case_sensitive, substring }) => {
      const fold = (cell: unknown) => (case_sensitive ? str(cell) : str(cell).toLowerCase());
      const fits = (cell: unknown) =>
        !isNone(cell) && (substring ? fold(cell).includes(fold(value)) : fold(cell) === fold(value));
      return ok(rows.filter((row) => row.some(fits)).length);
    },
    0,
  ),
  delete_from_list: onList("value column remove_all remove_row", (rows, args, run) => {
    const fits = (cell: unknown, at: number) =>
      cell === str(args.value) && (isNone(args.column) || at === Number(args.column));
    const found = rows.flatMap((row) => row.filter(fits)).length;
    if (found === 0) return refused(run, `The list does not hold "${str(args.value)}".`);
    if (found > 1 && !args.remove_all)
      return refused(run, `The list holds "${str(args.value)}" ${found} times, and remove_all is off.`);
    const left = args.remove_row
      ? rows.filter((row) => !row.some(fits))
      : rows.map((row) => row.map((cell, at) => (fits(cell, at) ? null : cell)));
    return storeList(run, args.list_name, left, `deleted ${JSON.stringify(args.value)}`);
  }),

  // What the list functions were once called.
  datastore_add: addRow,
  datastore_set: setRows,
  datastore_get: takes("list_name", ({ list_name }, run) => run.instance.records.lists.get(str(list_name))),
  datastore_present: takes("list_name values column_index", ({ list_name, values, column_index }, run) => ({
    success: true,
    ...matchesIn(run.instance.records.lists.get(str(list_name)) ?? [], values, Number(column_index ?? -1)),
  })),
};
