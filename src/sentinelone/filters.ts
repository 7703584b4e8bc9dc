// Callers' filters, as the console's `FilterInput`.
import * as z from "zod";
import { InputError } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { didYouMean } from "../platform/text.ts";
import { typedTime } from "../platform/time.ts";

const MAX_FILTERS = 50;
const MAX_VALUES = 100;

const int = z.int32();
const NOT_LONG = "must be an integer; write one of 16 digits or more as a string";
const long = z.union([z.int(NOT_LONG), z.string().regex(/^-?\d{1,19}$/, NOT_LONG)], NOT_LONG).transform(BigInt);
const time = z
  .union([z.number(), z.string()])
  .transform((given) => (/^-?\d+$/.test(String(given)) ? Number(given) : typedTime(String(given), "filters")))
  .refine((value) => Math.abs(value) < 1e13, "has more than 13 digits; give milliseconds, not micro- or nanoseconds");

const one = (item: z.ZodType) => z.strictObject({ value: item });
const anyOf = (item: z.ZodType) => z.strictObject({ values: z.array(item).min(1).max(MAX_VALUES) });
const range = (item: z.ZodType) =>
  z
    .strictObject({
      start: item.optional(),
      end: item.optional(),
      startInclusive: z.boolean().default(true),
      endInclusive: z.boolean().default(true),
    })
    .refine(({ start, end }) => start !== undefined || end !== undefined, "needs a start, an end or both");

const FILTER_TYPES = new Map<unknown, [key: string, content: z.ZodType]>([
  ["string_equals", ["stringEqual", one(z.string())]],
  ["string_in", ["stringIn", anyOf(z.string())]],
  ["int_equals", ["intEqual", one(int)]],
  ["int_in", ["intIn", anyOf(int)]],
  ["int_range", ["intRange", range(int)]],
  ["long_equals", ["longEqual", one(long)]],
  ["long_in", ["longIn", anyOf(long)]],
  ["long_range", ["longRange", range(long)]],
  ["boolean_equals", ["booleanEqual", one(z.boolean())]],
  ["boolean_in", ["booleanIn", anyOf(z.boolean().nullable())]],
  ["datetime_range", ["dateTimeRange", range(time)]],
  ["fulltext", ["match", anyOf(z.string())]],
  ["fulltext_in", ["matchIn", anyOf(z.string())]],
]);

const filterList = z
  .array(z.looseObject({ fieldId: z.string().min(1), filterType: z.string(), isNegated: z.boolean().nullish() }))
  .max(MAX_FILTERS);

export function translateFilters(filters: unknown): JsonObject[] {
  return checked(filterList, filters, []).map(({ fieldId, filterType, isNegated, ...rest }, at) => {
    const [key, content] = FILTER_TYPES.get(filterType) ?? [];
    if (!key || !content) {
      const types = [...FILTER_TYPES.keys()] as string[];
      const advice = didYouMean(filterType, types) || ` Choose from: ${types.join(", ")}.`;
      throw new InputError(`filters.${at}: there is no filterType "${filterType}".${advice}`);
    }
    const given = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
    return { fieldId, isNegated: isNegated ?? false, [key]: checked(content, given, [at]) };
  });
}

function checked<Output>(schema: z.ZodType<Output>, value: unknown, at: number[]): Output {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => `${["filters", ...at, ...path].join(".")}: ${message}`);
  throw new InputError(problems.slice(0, 3).join("; "));
}
