// Reads what a person typed as they plainly meant it: a key left empty, a word in other capitals, a number in quotes.
import * as z from "zod";
import { isObject } from "./json.ts";

type Schema = z.core.$ZodType;

export const NO_VALUE = "has no value. Give it one, or leave it out";

/** Unlike a set, a registry also knows the copies that `describe` and `min` make. */
const NEEDS_VALUE = z.registry<{ isMarked: true }>();
const NUMBER = /^[-+]?(\d{1,15}(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?$/i;
const flag = z.stringbool({ truthy: ["true", "yes", "on"], falsy: ["false", "no", "off"] });

/** Text, for which a number or `true` may stand. Coercion would also make "null" of an empty key. */
export const anyText = z.union([z.string(), z.union([z.number(), z.boolean()]).transform(String)], "expected text");

/** Refuses this key, and any under it, when it is left empty, since leaving it out could allow more or check less. */
export function needsValue<Marked extends Schema>(schema: Marked): Marked {
  NEEDS_VALUE.add(schema, { isMarked: true });
  return schema;
}

/** As `safeParse`. A value that the schema takes as it stands is never changed. */
export function parseAsMeant<Whole extends z.ZodType>(schema: Whole, value: unknown) {
  const asTyped = schema.safeParse(value);
  return asTyped.success ? asTyped : schema.safeParse(meant(schema, value, false), { reportInput: true });
}

/** The one of some words that was typed in any capitals, or else what was typed. */
export function wordAsMeant(typed: unknown, words: readonly unknown[]): unknown {
  if (typeof typed !== "string" || words.includes(typed)) return typed;
  return words.find((word) => String(word).toLowerCase() === typed.toLowerCase()) ?? typed;
}

function takes(schema: Schema, value: unknown): boolean {
  return z.safeParse(schema, value).success;
}

function meant(schema: Schema, value: unknown, isUnderMark: boolean): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const keepsEmpty = isUnderMark || isMarked(schema);
  const inner = (part: Schema, item: unknown) => meant(part, item, keepsEmpty);
  /** `blank` is what an empty key stands for. Undefined leaves the key out. */
  const withEntries = (schemaOf: (key: string) => Schema | undefined, blank?: object) => {
    if (!isObject(value)) return value;
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const part = schemaOf(key);
      if (!part) return [[key, item]];
      if (item !== null) return [[key, inner(part, item)]];
      if (keepsEmpty || isMarked(part) || takes(part, null)) return [[key, null]];
      return blank ? [[key, takes(part, blank) ? blank : null]] : [];
    });
    return Object.fromEntries(entries);
  };

  if ("innerType" in def) return inner(def.innerType, value);
  switch (def.type) {
    case "pipe":
      return def.in instanceof z.ZodTransform ? inner(def.out, def.in.parse(value)) : inner(def.in, value);
    case "union": {
      if (takes(schema, value)) return value;
      const readings = def.options.map((form) => inner(form, value));
      // Where none fits, the mistakes that are left should be the real ones.
      return readings.find((one) => takes(schema, one)) ?? readings.find((one) => one !== value) ?? value;
    }
    case "array":
      return Array.isArray(value) ? value.map((item) => inner(def.element, item)) : value;
    case "object":
      return withEntries((key) => (Object.hasOwn(def.shape, key) ? def.shape[key] : undefined));
    case "record":
      // The user chose this key, so it says something even with nothing under it.
      return withEntries(() => def.valueType, {});
    case "enum":
      return wordAsMeant(value, Object.values(def.entries));
    case "literal":
      return wordAsMeant(def.values.some(Number.isInteger) ? numberIn(value) : value, def.values);
    case "boolean":
      return flag.safeParse(value).data ?? value;
    case "number":
      return numberIn(value);
    default:
      return value;
  }
}

function numberIn(value: unknown): unknown {
  return typeof value === "string" && NUMBER.test(value) ? Number(value) : value;
}

function isMarked(schema: Schema): boolean {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  return NEEDS_VALUE.get(schema) !== undefined || ("innerType" in def && isMarked(def.innerType));
}
