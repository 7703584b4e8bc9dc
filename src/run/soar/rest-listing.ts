// A page of records, as a REST query filters and sorts them.
import { type JsonObject, valueAt } from "../../platform/json.ts";
import { jsonOrText } from "./python-json.ts";
import { isNone, listOf, str } from "./values.ts";

const PAGE_SIZE = 10;

const order = (a: unknown, b: unknown) =>
  typeof a === "number" ? a - Number(b) : str(a) < str(b) ? -1 : Number(str(a) > str(b));
const lower = (value: unknown) => str(value).toLowerCase();

const LOOKUPS = new Map<string, (value: unknown, wanted: unknown) => boolean>([
  ["exact", (value, wanted) => str(value) === str(wanted)],
  ["iexact", (value, wanted) => lower(value) === lower(wanted)],
  ["contains", (value, wanted) => str(value).includes(str(wanted))],
  ["icontains", (value, wanted) => lower(value).includes(lower(wanted))],
  ["startswith", (value, wanted) => str(value).startsWith(str(wanted))],
  ["endswith", (value, wanted) => str(value).endsWith(str(wanted))],
  ["in", (value, wanted) => listOf(wanted).map(str).includes(str(value))],
  ["isnull", (value, wanted) => isNone(value) === (lower(wanted) === "true")],
  ["gt", (value, wanted) => order(value, wanted) > 0],
  ["gte", (value, wanted) => order(value, wanted) >= 0],
  ["lt", (value, wanted) => order(value, wanted) < 0],
  ["lte", (value, wanted) => order(value, wanted) <= 0],
]);

export function listing(records: JsonObject[], query: URLSearchParams): JsonObject {
  let rows = records;
  for (const [key, text] of query) {
    const [, verb, field = ""] = /^_(filter|exclude)_(.+)$/.exec(key) ?? [];
    if (verb)
      rows = rows.filter(
        (row) => fits(row, field, jsonOrText(text.replace(/^'(.*)'$/s, '"$1"'))) === (verb === "filter"),
      );
  }
  const sort = query.get("sort") ?? "id";
  rows = rows.toSorted((a, b) => order(a[sort], b[sort]) * (query.get("order") === "desc" ? -1 : 1));
  const size = Number(query.get("page_size") ?? PAGE_SIZE) || Math.max(rows.length, 1);
  const from = Number(query.get("page") ?? 0) * size;
  return { count: rows.length, num_pages: Math.ceil(rows.length / size), data: rows.slice(from, from + size) };
}

function fits(row: JsonObject, field: string, wanted: unknown): boolean {
  const steps = field.split("__");
  const lookup = LOOKUPS.get(LOOKUPS.has(steps.at(-1) ?? "") ? (steps.pop() as string) : "exact");
  const path = steps.join(".");
  // A reference is filtered by `container`, `container_id` and `container__id` alike.
  return lookup?.(valueAt(row, path) ?? valueAt(row, path.replace(/[._]id$/, "")), wanted) === true;
}
