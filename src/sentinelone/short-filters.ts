// The --where, --since and --until of a shell, as the filters that the console takes.
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { typedTime } from "../platform/time.ts";
import type { Kind } from "./kinds.ts";

interface Shorthand {
  where?: string[];
  since?: string;
  until?: string;
}

interface Condition {
  field: string;
  operator: "=" | "!=" | "~";
  values: string[] | boolean[];
}

function conditionOf(text: string): Condition {
  const [, field, operator, rest] = /^\s*(\w+)\s*(=|!=|~)\s*(.+)$/.exec(text) ?? [];
  if (!field || !rest) throw new InputError(`--where: "${text}" must look like severity=HIGH,CRITICAL or name~laptop.`);
  if (operator === "~") return { field, operator, values: [rest] };
  const values = rest === "true" || rest === "false" ? [rest === "true"] : rest.split(",").map((value) => value.trim());
  return { field, operator: operator as Condition["operator"], values };
}

export function recordFilters({ timeField }: Kind, { where = [], since, until }: Shorthand) {
  const conditions = where.map(conditionOf).map(({ field, operator, values }) => ({
    fieldId: field,
    isNegated: operator === "!=",
    ...(typeof values[0] === "boolean"
      ? { filterType: "boolean_equals", value: values[0] }
      : { filterType: operator === "~" ? "fulltext" : "string_in", values }),
  }));
  if (since === undefined && until === undefined) return conditions;
  const start = since === undefined ? null : typedTime(since, "--since");
  const end = until === undefined ? null : typedTime(until, "--until");
  return [...conditions, { fieldId: timeField, filterType: "datetime_range", start, end }];
}

const SUFFIXES = { "=": "", "!=": "__nin", "~": "__contains" };

export function inventoryFilters(given: unknown, input: Shorthand): JsonObject {
  if (!isObject(given)) throw new InputError('filters: must be one object, such as {"name__contains":["laptop"]}.');
  const added = (input.where ?? [])
    .map(conditionOf)
    .map(({ field, operator, values }): [string, unknown] => [field + SUFFIXES[operator], values]);
  if (input.since !== undefined || input.until !== undefined) {
    const from = input.since === undefined ? 0 : typedTime(input.since, "--since");
    added.push(["lastActiveDt__between", { from, to: typedTime(input.until ?? "now", "--until") }]);
  }
  const filters = { ...given };
  for (const [key, value] of added) {
    if (key in filters) throw new InputError(`The inventory takes one ${key} filter. Put its values together.`);
    filters[key] = value;
  }
  return filters;
}
