// SOAR reads each filter's value as a Python literal.
import type { Query } from "../platform/http.ts";

export type Literal = string | number | boolean | null | readonly Literal[];
/** Field paths with their operators, such as `name__icontains`. Undefined values are left out. */
export type Conditions = Record<string, Literal | undefined>;

export function literal(value: Literal): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `[${value.map(literal).join(",")}]` : JSON.stringify(value);
}

function prefixed(prefix: string, conditions: Conditions): Query {
  return Object.fromEntries(
    Object.entries(conditions).flatMap(([field, value]) =>
      value === undefined ? [] : [[prefix + field, literal(value)]],
    ),
  );
}

/** Keeps the rows that meet every condition. */
export const where = (conditions: Conditions) => prefixed("_filter_", conditions);
export const whereNot = (conditions: Conditions) => prefixed("_exclude_", conditions);

/** A flag counts by being there, whatever its value. */
export const PRETTY: Query = { pretty: "" };
export const EXPENSIVE: Query = { include_expensive: "" };
export const NEWEST_FIRST: Query = { sort: "id", order: "desc" };
