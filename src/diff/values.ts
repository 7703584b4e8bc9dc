// Comparing and editing plain JSON values.
import { isObject } from "../platform/json.ts";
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
  if (Array.isArray(a)) return a.length === (b as unknown[]).length && a.every((item, at) => isSame(item, own(b, at)));
  // Counting in for-in loops makes no lists of keys, and this is the diff's inner loop.
  let surplus = 0;
  for (const key in a) {
    const left = (a as Fields)[key];
    const right = (b as Fields)[key];
    if (left !== right && !(Object.hasOwn(b, key) && isSame(left, right))) return false;
    surplus += 1;
  }
  for (const _ in b) surplus -= 1;
  return surplus === 0;
}

/** The keys by which two values are compared part by part, or undefined if they are compared whole. */
function partsOf(before: unknown, after: unknown): (string | number)[] | undefined {
  if (isObject(before) && isObject(after))
    return Object.keys(before).concat(Object.keys(after).filter((key) => !Object.hasOwn(before, key)));
  if (!isObjectList(before) || !isObjectList(after)) return undefined;
  return [...(before.length > after.length ? before : after).keys()];
}

function isObjectList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every(isObject);
}

export function valueChanges(before: unknown, after: unknown, root: JsonPath = []): ValueChange[] {
  const changes: ValueChange[] = [];
  const collect = (before: unknown, after: unknown, path: JsonPath) => {
    const parts = WHOLE.has(path.at(-1)) ? undefined : partsOf(before, after);
    if (!parts) changes.push({ path, before, after });
    for (const key of parts ?? [])
      if (!isSame(own(before, key), own(after, key))) collect(own(before, key), own(after, key), [...path, key]);
  };
  if (!isSame(before, after)) collect(before, after, root);
  return changes;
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
