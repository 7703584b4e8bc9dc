// What is wrong with something that a person typed, each fault with its place, so that a reader can turn it into a line.
import * as z from "zod";
import { NO_VALUE, parseAsMeant } from "../platform/as-meant.ts";
import { InputError } from "../platform/errors.ts";
import { didYouMean, shorten } from "../platform/text.ts";
import type { JsonPath } from "../playbook/json.ts";

export interface Mistake {
  path: JsonPath;
  message: string;
}

/** After this many, the rest are usually the same slip again. */
const MAX_MISTAKES = 20;

export class Mistakes extends InputError {
  constructor(readonly list: Mistake[]) {
    super(list.map(mistakeText).join("\n"));
  }
}

export function mistakeText({ path, message }: Mistake): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

export function mistake(message: string, ...path: JsonPath): Mistakes {
  return new Mistakes([{ path, message }]);
}

/** Runs work on a part of the input, and places its mistakes under that part. */
export function within<Result>(path: JsonPath, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Mistakes)) throw error;
    throw new Mistakes(error.list.map((found) => ({ ...found, path: [...path, ...found.path] })));
  }
}

/** As `map`, but carries on after a mistake, so that they are reported together. */
export function mapAll<Item, Result>(items: Item[], work: (item: Item, at: number) => Result): Result[] {
  const found: Mistake[] = [];
  const results: Result[] = [];
  for (const [at, item] of items.entries()) {
    try {
      results.push(work(item, at));
    } catch (error) {
      if (!(error instanceof Mistakes)) throw error;
      if (found.push(...error.list) >= MAX_MISTAKES) break;
    }
  }
  if (found.length > 0) throw new Mistakes(found);
  return results;
}

/** `There is no block "x".`, then the nearest valid name or, failing that, the valid ones. */
export function unknownName(noun: string, name: unknown, valid: readonly string[]): string {
  const hint = didYouMean(String(name), valid) || (valid.length > 0 ? ` Use ${shorten(valid.join(", "), 400)}.` : "");
  return `There is no ${noun} ${JSON.stringify(name)}.${hint}`;
}

/** An object that refuses unknown fields by naming the nearest known one. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => unknownName("field", key, Object.keys(shape))).join("\n")
        : undefined,
  });
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = parseAsMeant(schema, value);
  if (error) throw new Mistakes(error.issues.flatMap(mistakesIn).slice(0, MAX_MISTAKES));
  return data;
}

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

function mistakesIn(issue: z.core.$ZodIssue): Mistake[] {
  const path = issue.path as JsonPath;
  if (issue.code === "unrecognized_keys")
    return issue.message.split("\n").map((message, at) => ({ path: [...path, issue.keys[at] ?? ""], message }));
  if (issue.code === "custom") return [{ path, message: issue.message }];
  if (issue.input === undefined) return [{ path, message: "This field is required." }];
  if (issue.input === null) return [{ path, message: `This field ${NO_VALUE}.` }];
  if (issue.code === "invalid_value")
    return [{ path, message: unknownName("choice", issue.input, issue.values.map(String)) }];
  if (issue.code === "invalid_type") return [{ path, message: wrongType([issue], issue.input) }];
  if (issue.code !== "invalid_union") return [{ path, message: `${issue.message}.` }];
  // The form that was meant is the one of the right type with the fewest complaints.
  const [meant] = issue.errors
    .filter((form) => !form.some(({ code, path }) => code === "invalid_type" && path.length === 0))
    .sort((a, b) => a.length - b.length);
  if (!meant) return [{ path, message: wrongType(issue.errors.flat(), issue.input) }];
  return meant.flatMap((inner) => mistakesIn({ ...inner, path: [...path, ...inner.path] }));
}

function wrongType(issues: z.core.$ZodIssue[], input: unknown): string {
  const wanted = issues.flatMap((issue) =>
    issue.code === "invalid_type" ? (TYPE_WORDS[issue.expected] ?? issue.expected) : [],
  );
  const hint = wanted.includes("text") && !Array.isArray(input) ? " To mean text, put it in quotes." : "";
  return `Expected ${[...new Set(wanted)].join(" or ")}, not ${shorten(JSON.stringify(input), 60)}.${hint}`;
}
