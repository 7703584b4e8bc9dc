// Reading JSON of unknown shape.
import { LIMITS } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function nestsTooDeeply(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > LIMITS.jsonDepth || Object.values(value).some((item) => nestsTooDeeply(item, depth + 1));
}

/** `path` is keys joined by dots. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split(".").reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value);
}
