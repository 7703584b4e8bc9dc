// What a query can do with values. Nothing here converts an object, so no inherited method is ever called.

type Operator = (left: unknown, right: unknown) => unknown;

const isScalar = (value: unknown): value is string | number => typeof value === "string" || typeof value === "number";
const isEqual: Operator = (left, right) => (left ?? null) === (right ?? null);
const onScalars =
  (apply: (left: number, right: number) => unknown): Operator =>
  (left, right) =>
    isScalar(left) && isScalar(right) ? apply(left as number, right as number) : undefined;

export const BINARY = new Map<string, Operator>([
  ["==", isEqual],
  ["===", isEqual],
  ["!=", (left, right) => !isEqual(left, right)],
  ["!==", (left, right) => !isEqual(left, right)],
  ["<", onScalars((left, right) => left < right)],
  ["<=", onScalars((left, right) => left <= right)],
  [">", onScalars((left, right) => left > right)],
  [">=", onScalars((left, right) => left >= right)],
  ["+", onScalars((left, right) => left + right)],
  ["-", onScalars((left, right) => left - right)],
]);

export const TEXT_METHODS = new Map<string, (text: string, argument: string) => unknown>([
  ["includes", (text, part) => text.includes(part)],
  ["startsWith", (text, part) => text.startsWith(part)],
  ["endsWith", (text, part) => text.endsWith(part)],
  ["split", (text, separator) => text.split(separator)],
  ["toLowerCase", (text) => text.toLowerCase()],
  ["toUpperCase", (text) => text.toUpperCase()],
  ["trim", (text) => text.trim()],
]);

export const LIST_METHODS = new Map<string, (list: unknown[], apply: (item: unknown) => unknown) => unknown>([
  ["some", (list, apply) => list.some(apply)],
  ["every", (list, apply) => list.every(apply)],
  ["filter", (list, apply) => list.filter(apply)],
  ["find", (list, apply) => list.find(apply)],
  ["map", (list, apply) => list.map(apply)],
]);

export const METHODS = [...TEXT_METHODS.keys(), ...LIST_METHODS.keys(), "test"];
