// Cuts a result to size by its structure, so that it stays JSON and says what is missing.

import { isObject, type JsonObject } from "../platform/json.ts";
import { shorten } from "../platform/text.ts";

export const MAX_RESULT_CHARACTERS = 20_000;

/** Room for saying what was cut. */
const NOTICE_CHARACTERS = 1500;
const MAX_NAMED_CUTS = 8;
/** Less than this of a value tells a reader nothing. */
const SMALLEST_PART = 200;

/** The records of a result, which are dropped whole before any is shortened. */
export interface Records<Result> {
  key: keyof Result & string;
  /** What changes in a result that ends after its first `kept` records. `hint` says how to get the rest. */
  resume(result: Result, kept: number): { hint: string } & JsonObject;
}

const sizeOf = (value: unknown) => JSON.stringify(value)?.length ?? 0;

export function fitted<Result extends object>(result: Result, records?: Records<Result>): object {
  if (sizeOf(result) <= MAX_RESULT_CHARACTERS) return result;
  const room = MAX_RESULT_CHARACTERS - NOTICE_CHARACTERS;
  const { hint, ...kept } = withFewerRecords(result, records, room);
  const cuts: string[] = [];
  const shortened = shrink(kept, room, "", cuts) as JsonObject;
  if (cuts.length === 0) return { ...shortened, hint };
  return {
    ...shortened,
    fields_truncated: true,
    cut: cuts.slice(0, MAX_NAMED_CUTS).map((cut) => shorten(cut, 100)),
    hint: [
      hint,
      `Values cut: ${cuts.length}. Ask for fewer fields, or get them whole at a shell, with soarctl s1 and --json.`,
    ]
      .filter(Boolean)
      .join(" "),
  };
}

function withFewerRecords<Result extends object>(result: Result, records: Records<Result> | undefined, room: number) {
  const all = records && result[records.key];
  if (!records || !Array.isArray(all)) return result as JsonObject;
  const endingAt = (kept: number): JsonObject => {
    const { hint, ...changes } = records.resume(result, kept);
    const notice = { truncated: true, hint: `Only ${kept} of ${all.length} records fit. ${hint}` };
    return { ...result, [records.key]: all.slice(0, kept), ...changes, ...notice };
  };
  const kept = all.length < 2 ? all.length : countFitting(all, room - sizeOf(endingAt(1)) + sizeOf(all[0]));
  return kept < all.length ? endingAt(kept) : (result as JsonObject);
}

/** At least one, which may then have to be shortened. */
function countFitting(items: unknown[], room: number): number {
  let used = 0;
  const firstTooMany = items.findIndex((item) => {
    used += sizeOf(item) + 1;
    return used > room;
  });
  return firstTooMany < 0 ? items.length : Math.max(1, firstTooMany);
}

function shrink(value: unknown, room: number, path: string, cuts: string[]): unknown {
  const size = sizeOf(value);
  if (size <= room) return value;
  if (isObject(value)) return shrinkObject(value, room, path, cuts);
  if (Array.isArray(value)) {
    const kept = value.slice(0, countFitting(value, room - 2));
    if (kept.length < value.length) cuts.push(`${path}: ${kept.length} of ${value.length} items kept`);
    return kept.map((item, at) => shrink(item, room - 2, `${path}[${at}]`, cuts));
  }
  const text = String(value);
  let kept = shorten(text, Math.max(1, room - 2));
  // An escaped character takes up to six.
  while (kept.length > 1 && sizeOf(kept) > room) kept = shorten(kept, Math.floor(kept.length * 0.9));
  cuts.push(`${path}: ${kept.length} of ${text.length} characters kept`);
  return kept;
}

/** Small members stay whole, and the large ones share what is left. */
function shrinkObject(object: JsonObject, room: number, path: string, cuts: string[]): JsonObject {
  const members = Object.entries(object).map(([key, value]) => ({ key, value, size: sizeOf(key) + sizeOf(value) + 2 }));
  const kept = new Map<string, unknown>();
  let left = room - 2;
  for (const [at, { key, value, size }] of members.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (members.length - at));
    const roomForValue = share - sizeOf(key) - 2;
    if (size > share && roomForValue < SMALLEST_PART) continue;
    const part = size > share ? shrink(value, roomForValue, path ? `${path}.${key}` : key, cuts) : value;
    kept.set(key, part);
    left -= sizeOf(key) + sizeOf(part) + 2;
  }
  if (kept.size < members.length) cuts.push(`${path || "result"}: ${kept.size} of ${members.length} members kept`);
  return Object.fromEntries(members.filter(({ key }) => kept.has(key)).map(({ key }) => [key, kept.get(key)]));
}
