// Comparing and editing plain JSON values.
import { isObject } from "../playbook/checks.ts";
import type { JsonPath } from "../playbook/json.ts";

type Fields = Record<string | number, unknown>;

export interface ValueChange {
  path: JsonPath;
  before: unknown;
  after: unknown;
}

/** Lists whose items mean nothing on their own. */
const WHOLE = new Set<string | number | undefined>(["comparisons", "requiredParameters", "utilities", "approver"]);

export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length) return false;
  for (const key of keys) if (!isSame((a as Fields)[key], own(b, key))) return false;
  return true;
}

/** The keys by which values of one shape are compared part by part, or undefined if they are compared whole. */
export function partsOf(path: JsonPath, ...values: unknown[]): (string | number)[] | undefined {
  if (WHOLE.has(path.at(-1))) return undefined;
  if (values.every(isObject)) return [...new Set(values.flatMap((value) => Object.keys(value)))];
  if (!values.every((value): value is unknown[] => Array.isArray(value) && value.every(isObject))) return undefined;
  return Array.from({ length: Math.max(...values.map(({ length }) => length)) }, (_, at) => at);
}

export function valueChanges(before: unknown, after: unknown, path: JsonPath = []): ValueChange[] {
  if (isSame(before, after)) return [];
  const parts = partsOf(path, before, after);
  if (!parts) return [{ path, before, after }];
  return parts.flatMap((key) => valueChanges(own(before, key), own(after, key), [...path, key]));
}

export function own(value: unknown, key: string | number): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
}

export function valueAt(root: unknown, path: JsonPath): unknown {
  return path.reduce(own, root);
}

/** Undefined removes a key, or cuts a list off there. */
export function setAt(root: unknown, path: JsonPath, value: unknown): void {
  const parent = valueAt(root, path.slice(0, -1)) as Fields;
  const key = path.at(-1) as string | number;
  if (value !== undefined) {
    // Plain assignment would take a key named __proto__ for the prototype.
    const property = { value: structuredClone(value), enumerable: true, writable: true, configurable: true };
    Object.defineProperty(parent, key, property);
  } else if (Array.isArray(parent)) parent.splice(Number(key));
  else delete parent[key];
}
