// Changes to JSON as data: merge patches, and carrying a change over to a richer copy.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../platform/json.ts";
import { isObject } from "../platform/json.ts";

const keysOf = (...objects: JsonObject[]) => [...new Set(objects.flatMap(Object.keys))];
const own = (object: JsonObject, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);

function objectOf(keys: string[], valueAt: (key: string) => unknown): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, valueAt(key)]).filter(([, value]) => value !== undefined));
}

/** Mappings merge, null deletes, and anything else replaces. Keys keep their order; new ones come last. */
export function patched(target: unknown, patch: unknown): unknown {
  if (patch === undefined) return target;
  if (!isObject(patch) || !isObject(target)) return patch ?? undefined;
  return objectOf(keysOf(target, patch), (key) => patched(own(target, key), own(patch, key)));
}

/** The patch that turns one value into another. Given their `essences`, it leaves out the parts where those agree. */
export function patchBetween(from: unknown, to: unknown, essences = [from, to]): unknown {
  if (isDeepStrictEqual(essences[0], essences[1])) return undefined;
  if (!isObject(from) || !isObject(to)) return to ?? null;
  const parts = essences.map((essence) => essence ?? {});
  const patch = objectOf(keysOf(from, to), (key) =>
    patchBetween(own(from, key), own(to, key), parts.every(isObject) ? parts.map((part) => own(part, key)) : undefined),
  );
  return Object.keys(patch).length > 0 ? patch : undefined;
}

/** Makes the change from `before` to `after` in `stored`, and keeps whatever else `stored` holds. */
export function reapplied(before: unknown, after: unknown, stored: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return stored;
  if (isObject(before) && isObject(after) && isObject(stored)) {
    return objectOf(keysOf(stored, after), (key) =>
      (key === "fields" ? reappliedByName : reapplied)(own(before, key), own(after, key), own(stored, key)),
    );
  }
  if (!Array.isArray(before) || !Array.isArray(after) || !Array.isArray(stored)) return after;
  if (before.length !== stored.length) return after;
  // An item that only moved takes its stored form along.
  return after.map((item, at) => {
    const from = isDeepStrictEqual(item, before[at]) ? at : before.findIndex((old) => isDeepStrictEqual(old, item));
    if (from >= 0) return stored[from];
    return before.length === after.length ? reapplied(before[at], item, stored[at]) : item;
  });
}

/** The fields of a utility's form are stored in the form's order, which the short form does not know. */
function reappliedByName(...lists: [before: unknown, after: unknown, stored: unknown]): unknown {
  if (!lists.every((list) => Array.isArray(list) && list.every(isObject))) return reapplied(...lists);
  const [before, after, stored] = (lists as JsonObject[][]).map((list) =>
    Object.fromEntries(list.map((field) => [field.name, field])),
  );
  return Object.values(reapplied(before, after, stored) as JsonObject);
}

/** Leaves out the fields that say nothing: undefined, null, and empty text, lists and mappings. */
export function filled<Fields extends object>(fields: Fields): Fields {
  const isEmpty = (value: unknown) =>
    value === undefined ||
    value === null ||
    value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Fields;
}

export function mapValues<From, To>(
  table: Record<string, From>,
  map: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, map(value, key)]));
}
