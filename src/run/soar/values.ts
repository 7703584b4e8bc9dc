// Python's values, as they look once they have come through JSON.
import { isObject, type JsonObject } from "../../platform/json.ts";

/** A number that JavaScript would respell, such as `1.0` or a 64-bit id. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toJSON(): number {
    return Number(this.text);
  }

  toString(): string {
    return this.text;
  }
}

export function isDict(value: unknown): value is JsonObject {
  return isObject(value) && !(value instanceof ExactNumber);
}

export function dictOf(value: unknown): JsonObject {
  return isDict(value) ? value : {};
}

export function isNone(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

/** None is no items, and anything else but a list is one. */
export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isNone(value) ? [] : [value];
}

/** Python's `str`. */
export function str(value: unknown): string {
  return typeof value === "string" ? value : repr(value);
}

function repr(value: unknown): string {
  if (isNone(value)) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return `'${value}'`;
  if (Array.isArray(value)) return `[${value.map(repr).join(", ")}]`;
  if (!isDict(value)) return String(value);
  const entries = Object.entries(value).map(([key, item]) => `'${key}': ${repr(item)}`);
  return `{${entries.join(", ")}}`;
}

/** Undefined for None and for empty text. */
export function textOf(value: unknown): string | undefined {
  return isNone(value) || value === "" ? undefined : str(value);
}

export function withoutNones(record: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isNone(value)));
}

/** Whether a value has all that a pattern has. Lists must be as long, and 5 is the same as "5". */
export function hasAllOf(value: unknown, pattern: unknown): boolean {
  if (Array.isArray(pattern))
    return (
      Array.isArray(value) && value.length === pattern.length && pattern.every((item, at) => hasAllOf(value[at], item))
    );
  if (!isDict(pattern)) return str(value) === str(pattern);
  return isDict(value) && Object.entries(pattern).every(([key, item]) => hasAllOf(value[key], item));
}

export function distinct<Item>(items: Item[]): Item[] {
  return items.length < 2 ? items : [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
