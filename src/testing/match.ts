// Whether a value fits what a test expects of it, and where it does not.
import { type Mistake, unknownName } from "../author/mistakes.ts";
import { Pattern } from "../languages/query/pattern.ts";
import { describeError } from "../platform/errors.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { count, shorten } from "../platform/text.ts";
import type { JsonPath } from "../playbook/json.ts";

export interface Mismatch {
  /** Its place in the expectation. */
  at: JsonPath;
  /** Words what was expected. Most mismatches are met in a search, and never shown. */
  expected(): string;
  got: unknown;
}

interface Operator {
  /** For the reference, which calls the operand x. */
  meaning: string;
  holds(value: unknown, operand: unknown): boolean;
  wants(operand: unknown): string;
  /** What is wrong with an operand, if anything. */
  complaint?(operand: unknown): string | undefined;
}

const OPERATORS: Record<string, Operator> = {
  $contains: {
    meaning: "Text that contains x, or a list with an item that matches x. A list requires several.",
    holds(value, operand) {
      const parts = [operand].flat();
      if (typeof value === "string") return parts.every((part) => !isObject(part) && value.includes(String(part)));
      return Array.isArray(value) && canPair(parts, value);
    },
    wants: (operand) => `something that contains ${shown(operand)}`,
    complaint: (operand) => (sizeOf(operand) === 0 ? "Everything contains this. Name a part." : undefined),
  },
  $matches: {
    meaning: "Text in which the regular expression x finds a match.",
    holds: (value, source) => ["string", "number"].includes(typeof value) && regex(String(source)).test(String(value)),
    wants: (source) => `text that matches /${source}/`,
    complaint(source) {
      if (typeof source !== "string") return "Expected a regular expression, in quotes.";
      try {
        return void regex(source);
      } catch (error) {
        return `${describeError(error)}.`;
      }
    },
  },
  $unordered: {
    meaning: "A list of just the items of x, in any order.",
    holds: (value, items) => Array.isArray(value) && value.length === sizeOf(items) && canPair([items].flat(), value),
    wants: (items) => `${shown(items)}, in any order`,
    complaint: (items) => (Array.isArray(items) ? undefined : "Expected a list."),
  },
  $count: {
    meaning: "A list or mapping of size x.",
    holds: (value, size) => typeof value === "object" && sizeOf(value) === size,
    wants: (size) => count(Number(size), "item"),
    complaint: (size) => (Number.isInteger(size) ? undefined : "Expected a whole number."),
  },
  $exactly: {
    meaning: "The value x, with no other key at any depth.",
    holds: isSame,
    wants: (operand) => `exactly ${shown(operand)}`,
  },
  $not: {
    meaning: "Anything that x does not match.",
    holds: (value, pattern) => !fits(value, pattern),
    wants: (pattern) => `anything but ${shown(pattern)}`,
  },
};

export const MATCHERS = Object.entries(OPERATORS).map(([name, { meaning }]) => [name, meaning] as const);

const isOperator = (key: string) => key.startsWith("$");

/**
 * A mapping must have the keys that the pattern names, and a list the same items in the same order. `null` also stands
 * for a key that is absent. `{}` means empty, since a pattern that fits everything would test nothing.
 */
export function* mismatches(value: unknown, pattern: unknown, at: JsonPath = []): Generator<Mismatch> {
  const differs = (expected = () => shown(pattern)) => ({ at, expected, got: value });
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value) || value.length !== pattern.length) yield differs();
    else for (const [index, item] of pattern.entries()) yield* mismatches(value[index], item, [...at, index]);
  } else if (!isObject(pattern) || sizeOf(pattern) === 0) {
    if (!isSame(value, pattern)) yield differs();
  } else if (!isObject(value) && !Object.keys(pattern).every(isOperator)) yield differs();
  else {
    for (const [key, inner] of Object.entries(pattern)) {
      const operator = isOperator(key) ? OPERATORS[key] : undefined;
      if (!operator) yield* mismatches(own(value as JsonObject, key), inner, [...at, key]);
      else if (operator.holds(value, inner)) continue;
      else if (key === "$exactly" && hasSameKeys(value, inner)) yield* differingParts(value, inner, at);
      else yield differs(() => operator.wants(inner));
    }
  }
}

/** One changed word is hard to find in two long values, so only the smallest parts that differ are shown. */
function* differingParts(value: unknown, wanted: unknown, at: JsonPath): Generator<Mismatch> {
  if (isSame(value, wanted)) return;
  if (!hasSameKeys(value, wanted)) yield { at, expected: () => `exactly ${shown(wanted)}`, got: value };
  else
    for (const [key, part] of Object.entries(wanted as object))
      yield* differingParts(own(value as JsonObject, key), part, [...at, Array.isArray(wanted) ? Number(key) : key]);
}

function hasSameKeys(a: unknown, b: unknown): boolean {
  const areAlike = Array.isArray(a) ? Array.isArray(b) : isObject(a) && isObject(b);
  return (
    areAlike && sizeOf(a) === sizeOf(b) && Object.keys(a as object).every((key) => Object.hasOwn(b as object, key))
  );
}

export function fits(value: unknown, pattern: unknown): boolean {
  return mismatches(value, pattern).next().done === true;
}

/** Operators that do not exist, or that have the wrong operand. */
export function mistakesInPattern(pattern: unknown, path: JsonPath = []): Mistake[] {
  if (Array.isArray(pattern)) return pattern.flatMap((item, index) => mistakesInPattern(item, [...path, index]));
  return Object.entries(isObject(pattern) ? pattern : {}).flatMap(([key, inner]) => {
    if (key === "$exactly") return [];
    const operator = OPERATORS[key];
    const message =
      isOperator(key) &&
      (operator ? operator.complaint?.(inner) : unknownName("operator", key, Object.keys(OPERATORS)));
    return message ? { path: [...path, key], message } : mistakesInPattern(inner, [...path, key]);
  });
}

/** As JSON, which a test file takes as it is. */
export function shown(value: unknown): string {
  if (value === undefined) return "nothing";
  const spaced = JSON.stringify(value, null, 1)
    .replace(/([[{])\n */g, "$1")
    .replace(/\n *([\]}])/g, "$1")
    .replace(/\n */g, " ");
  return shorten(spaced, 1000);
}

function own(record: JsonObject, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function sizeOf(value: unknown): number | undefined {
  if (typeof value === "string") return value.length;
  return typeof value === "object" && value !== null ? Object.keys(value).length : undefined;
}

function isSame(a: unknown, b: unknown): boolean {
  if (sizeOf(a) === undefined || typeof a === "string") return (a ?? null) === b;
  if (typeof b !== "object" || sizeOf(a) !== sizeOf(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  return Object.entries(a as object).every(([key, item]) => isSame(item, own(b as JsonObject, key)));
}

/** Whether each pattern can have an item of its own. One that finds its item taken asks the holder to move. */
function canPair(patterns: unknown[], items: unknown[]): boolean {
  const holders = new Map<number, unknown>();
  const place = (pattern: unknown, tried: Set<number>): boolean => {
    let index = items.findIndex((item, at) => !holders.has(at) && fits(item, pattern));
    if (index < 0)
      index = items.findIndex(
        (item, at) => !tried.has(at) && fits(item, pattern) && place(holders.get(at), tried.add(at)),
      );
    if (index >= 0) holders.set(index, pattern);
    return index >= 0;
  };
  return patterns.every((pattern) => place(pattern, new Set()));
}

const regexes = new Map<string, Pattern>();

/** As in Python, a leading `(?i)` sets flags. */
function regex(source: string): Pattern {
  const [, flags = "", rest = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source) ?? [];
  const pattern = regexes.get(source) ?? new Pattern(rest, flags);
  if (regexes.size > 1000) regexes.clear();
  regexes.set(source, pattern);
  return pattern;
}
