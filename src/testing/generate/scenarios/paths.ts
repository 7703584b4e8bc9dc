// Reads and changes a scenario by path. A `*` stands for each row of a list.
import { isObject } from "../../../platform/json.ts";
import type { Step } from "../../../playbook/datapath.ts";
import type { Scenario } from "../../../run/scenario.ts";

export type Path = Step[];

/** From the value that is there, and the number of its row, to the one that should be. */
type Change = (old: unknown, row: number) => unknown;

/** A list is filled up to the index that is read, so a large one is no index. */
const LAST_INDEX = 20;

/** A scenario with more rows in one list would be too long to read. */
export const MOST_ROWS = 25;

const isIndex = (step: Step | undefined) => step === "*" || (typeof step === "number" && step <= LAST_INDEX);

/** The old value is left as it was. `isGentle` keeps what was emptied on purpose, and never turns a list into a mapping. */
function changed(value: unknown, path: Path, change: Change, isGentle: boolean, row = 0): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return change(value, row);
  const inner = (item: unknown, at = row) => changed(item, rest, change, isGentle, at);
  if (isGentle && (value === null || value === "" || (Array.isArray(value) && value.length === 0))) return value;
  if (isObject(value) ? step !== "*" : !isIndex(step)) {
    if (isGentle && Array.isArray(value)) return value;
    const fields = isObject(value) ? value : {};
    return { ...fields, [step]: inner(Object.hasOwn(fields, step) ? fields[step] : undefined) };
  }
  if (isGentle && isObject(value)) return value;
  const items = Array.isArray(value) && value.length > 0 ? value : [undefined];
  if (step === "*") return items.map((item, at) => inner(item, row + at));
  const length = Math.max(items.length, Number(step) + 1);
  return Array.from({ length }, (_, at) => (at === step ? inner(items[at], row + at) : (items[at] ?? `item ${at}`)));
}

export function withValue(scenario: Scenario, path: Path, value: unknown): Scenario {
  return changed(scenario, path, () => value, false) as Scenario;
}

/** Only where there is nothing yet. */
export function withDefault(scenario: Scenario, path: Path, valueFor: (row: number) => unknown): Scenario {
  return changed(scenario, path, (old, row) => (old === undefined ? valueFor(row) : old), true) as Scenario;
}

/** Copies the last row of the innermost list on the path. `inRow` leads a path into the copy. */
export function withAnotherRow(scenario: Scenario, path: Path) {
  const star = path.lastIndexOf("*");
  const list = path.slice(0, star);
  const [rows] = valuesAt(scenario, list);
  if (star < 0 || !Array.isArray(rows) || rows.length === 0) return undefined;
  const isThrough = (other: Path) => other[star] === "*" && list.every((step, at) => step === other[at]);
  return {
    scenario: withValue(scenario, list, [...rows, rows.at(-1)]),
    inRow: (other: Path) => (isThrough(other) ? other.with(star, rows.length) : other),
  };
}

export function valuesAt(value: unknown, [step, ...rest]: Path): unknown[] {
  if (value === undefined) return [];
  if (step === undefined) return [value];
  if (step === "*") return Array.isArray(value) ? value.flatMap((item) => valuesAt(item, rest)) : [];
  return typeof value === "object" && value && Object.hasOwn(value, step) ? valuesAt(Object(value)[step], rest) : [];
}

export function* leavesOf(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  if (Array.isArray(value)) for (const [at, item] of value.entries()) yield* leavesOf(item, [...path, at]);
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) yield* leavesOf(item, [...path, key]);
  else yield [path, value];
}

/** The last word of a path, which names its value. */
export function lastKey(path: Path): string {
  return String(path.findLast((step) => typeof step === "string" && step !== "*") ?? "value");
}
