// How records are shown: filtered, sorted, paged by ten, and without their large fields.
import type { Fields, Row } from "../../soar/client.ts";
import { compare, filterFor, readerFor } from "./filter.ts";
import { Refusal, type Store } from "./store.ts";
import { TABLES, type TableName, words } from "./tables.ts";

const EFFECTIVE_USER = "_annotation_playbook_run_effective_user";
const PARAMETERS = [
  "page",
  "page_size",
  "sort",
  "order",
  "pretty",
  "include_expensive",
  "include_automation",
  EFFECTIVE_USER,
];

export function listing(store: Store, type: TableName, all: Row[], query: URLSearchParams): Fields {
  // No order is promised, so a client that forgets to sort gets one that shows the mistake.
  let rows = all.toReversed();
  for (const [name, value] of query) {
    const [, kind, key] = /^_(filter|exclude)_(.+)$/.exec(name) ?? [];
    if (key) {
      const matches = filterFor(store, type, key, value);
      rows = rows.filter((row) => matches(row) === (kind === "filter"));
    } else if (!PARAMETERS.includes(name)) {
      throw new Refusal(400, `The sandbox does not know the parameter "${name}".`);
    }
  }
  const sort = query.get("sort");
  if (sort) {
    const read = readerFor(store, type, sort.split("."));
    const sign = query.get("order") === "desc" ? -1 : 1;
    rows.sort((a, b) => sign * (compare(read(a)[0], read(b)[0]) || a.id - b.id));
  }

  const [page, size] = [Number(query.get("page") ?? 0), Number(query.get("page_size") ?? 10)];
  if (![page, size].every((amount) => Number.isInteger(amount) && amount >= 0))
    throw new Refusal(400, "page and page_size must be whole numbers.");
  const { itemOnly, expensive } = TABLES[type];
  const withheld = [...words(itemOnly), ...(query.has("include_expensive") ? [] : words(expensive))];
  const data = (size === 0 ? rows : rows.slice(page * size, (page + 1) * size)).map((row) =>
    Object.fromEntries(Object.entries(shown(store, type, row, query)).filter(([field]) => !withheld.includes(field))),
  );
  return { count: rows.length, num_pages: size === 0 ? 1 : Math.ceil(rows.length / size), data };
}

export function shown(store: Store, type: TableName, row: Row, query: URLSearchParams): Fields {
  const added: Fields = {};
  if (type === "action_run" && query.has(EFFECTIVE_USER))
    added.playbook_run_effective_user = store.find("playbook_run", row.playbook_run)?.effective_user ?? null;
  if (!query.has("pretty")) return { ...row, ...added };

  for (const [field, link] of Object.entries(TABLES[type].links ?? {})) {
    const target = typeof row[field] === "number" && store.find(link as TableName, row[field]);
    if (target) added[`_pretty_${field}`] = target.name ?? target.username ?? "";
  }
  if (type === "playbook_run")
    added._pretty_scm_name = store.find("scm", store.get("playbook", row.playbook).scm)?.name;
  if (type === "app") added._pretty_asset_count = store.where("asset", { app: row.id }).length;
  return { ...row, ...added };
}
