// Reading JSON of unknown shape.
export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** `path` is keys joined by dots. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split(".").reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value);
}
