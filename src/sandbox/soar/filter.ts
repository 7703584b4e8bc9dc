// `_filter_` and `_exclude_` parameters.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../platform/json.ts";
import type { Row } from "../../soar/client.ts";
import { Refusal, type Store } from "./store.ts";
import { TABLES, type TableName, words } from "./tables.ts";

type Operator = (value: unknown, wanted: unknown) => boolean;

const textOf = (value: unknown) => (typeof value === "object" ? JSON.stringify(value ?? "") : String(value));
const exact: Operator = (value, wanted) =>
  isDeepStrictEqual(value, wanted) || (typeof value === "number" && String(value) === wanted);
const onText =
  (test: (value: string, wanted: string) => boolean, fold = (text: string) => text): Operator =>
  (value, wanted) =>
    value !== null && value !== undefined && test(fold(textOf(value)), fold(textOf(wanted)));
const lower = (text: string) => text.toLowerCase();
const includes = (value: string, wanted: string) => value.includes(wanted);
const ordered =
  (...signs: number[]): Operator =>
  (value, wanted) =>
    value !== null && signs.includes(compare(value, wanted));

const OPERATORS = new Map<string, Operator>(
  Object.entries({
    exact,
    iexact: onText((value, wanted) => value === wanted, lower),
    contains: (value, wanted) =>
      Array.isArray(value) ? [wanted].flat().every((item) => value.includes(item)) : onText(includes)(value, wanted),
    icontains: onText(includes, lower),
    startswith: onText((value, wanted) => value.startsWith(wanted)),
    istartswith: onText((value, wanted) => value.startsWith(wanted), lower),
    endswith: onText((value, wanted) => value.endsWith(wanted)),
    iendswith: onText((value, wanted) => value.endsWith(wanted), lower),
    regex: onText((value, wanted) => new RegExp(wanted).test(value)),
    iregex: onText((value, wanted) => new RegExp(wanted, "i").test(value)),
    gt: ordered(1),
    gte: ordered(0, 1),
    lt: ordered(-1),
    lte: ordered(-1, 0),
    in: (value, wanted) => [wanted].flat().some((item) => exact(value, item)),
    range: (value, wanted) =>
      Array.isArray(wanted) && ordered(0, 1)(value, wanted[0]) && ordered(-1, 0)(value, wanted[1]),
    isnull: (value, wanted) => ((value ?? null) === null) === wanted,
  } satisfies Record<string, Operator>),
);

export function compare(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number") return Math.sign(a - b);
  return Number(textOf(a) > textOf(b)) - Number(textOf(a) < textOf(b));
}

/** `key` is what follows `_filter_`. */
export function filterFor(store: Store, type: TableName, key: string, text: string): (row: Row) => boolean {
  const steps = key.split("__");
  const operator = (steps.length > 1 && OPERATORS.has(String(steps.at(-1))) && steps.pop()) || "exact";
  const wanted = pythonLiteral(text);
  const last = String(steps.at(-1));
  const takesIds = (steps.length === 1 && TABLES[type].links?.[last]) || (type === "container" && key === "status__in");
  if (takesIds && operator !== "isnull" && [wanted].flat().some((item) => item !== null && !/^\d+$/.test(String(item))))
    throw new Refusal(400, `Field '${last}' expected a number but got ${text}.`);
  const read = readerFor(store, type, steps);
  const test = OPERATORS.get(operator) as Operator;
  if (takesIds && key === "status__in") return (row) => test(store.named("container_status", row.status).id, wanted);
  return (row) => read(row).some((value) => test(value, wanted));
}

/** Follows a path through foreign keys and JSON. A key that points to many gives several values. */
export function readerFor(store: Store, type: TableName, [step = "", ...rest]: string[]): (row: Row) => unknown[] {
  const fields = ["id", ...words(TABLES[type].fields)].filter((name) => name !== TABLES[type].unfilterable);
  const field = [step, step.replace(/_id$/, "")].find((name) => fields.includes(name));
  if (!field) throw new Refusal(400, `Cannot resolve keyword '${step}' into field. Choices are: ${fields.join(", ")}`);
  const link = TABLES[type].links?.[field] as TableName | undefined;
  if (link && rest.length > 0) {
    const read = readerFor(store, link, rest);
    return (row) =>
      [row[field]]
        .flat()
        .flatMap((id) => store.find(link, id) ?? [])
        .flatMap(read);
  }
  // A status or severity is a record too, but is shown as its name.
  const keys = /^(status|severity)$/.test(field) && rest[0] === "name" ? [] : rest;
  return (row) => [keys.reduce((value, name) => (isObject(value) ? value[name] : undefined), row[field])];
}

const TOKEN = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|[A-Za-z]+|,?\s*[)\]]|\(/gs;
const AS_JSON: Record<string, string> = {
  True: "true",
  False: "false",
  None: "null",
  "(": "[",
  true: '"true"',
  false: '"false"',
};

/** A lower-case `true` is no error, but matches nothing. */
function pythonLiteral(text: string): unknown {
  const json = text.replace(TOKEN, (token, singleQuoted?: string) => {
    if (singleQuoted !== undefined) return JSON.stringify(singleQuoted.replace(/\\(.)/gs, "$1"));
    return /[)\]]$/.test(token) ? "]" : (AS_JSON[token] ?? token);
  });
  try {
    return JSON.parse(json);
  } catch {
    throw new Refusal(400, `Invalid filter value ${text}. Strings need quotes.`);
  }
}
