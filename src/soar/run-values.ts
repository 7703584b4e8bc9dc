// A run's `inputs` and `outputs`, which SOAR gives as a list of JSON texts, each an object.
import { isObject } from "../platform/json.ts";
import type { Fields } from "./client.ts";

export function asJsonTexts(values: Fields): string[] {
  return Object.entries(values).map(([name, value]) => JSON.stringify({ [name]: value }));
}

/** Plain objects are read too, and whatever is neither is passed over. */
export function valuesIn(field: unknown): Fields {
  return Object.fromEntries([field].flat().flatMap((item) => Object.entries(objectIn(item))));
}

function objectIn(item: unknown): Fields {
  try {
    const value = typeof item === "string" ? JSON.parse(item) : item;
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}
