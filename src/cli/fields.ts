// How the fields of an operation's input look on a command line.
import { Argument, InvalidArgumentError, Option } from "commander";
import type * as z from "zod";

interface Field {
  type: string;
  required: boolean;
  fallback?: unknown;
  choices?: string[];
  item?: Field;
}

function inspect(schema: z.core.$ZodType): Field {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
      return { ...inspect(def.innerType), required: false };
    case "default":
      return { ...inspect(def.innerType), required: false, fallback: def.defaultValue };
    case "pipe":
      return inspect(def.in);
    case "enum":
      return { type: "string", required: true, choices: Object.values(def.entries).map(String) };
    case "array":
      return { type: "array", required: true, item: inspect(def.element) };
    case "union": {
      const options = def.options.map(inspect);
      const texts = options.find(({ item }) => item?.type === "string");
      return texts ?? options.find(({ type }) => type === "string") ?? { type: "object", required: true };
    }
    default:
      return { type: def.type, required: true };
  }
}

function convert({ type }: Field, text: string): unknown {
  if (type === "string") return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(type === "number" ? "It must be a number." : "It must be JSON.");
  }
}

/** Lists gather their items one at a time; anything that is not text is written as JSON. */
function parserOf(field: Field): (text: string, previous: unknown) => unknown {
  const { item } = field;
  if (!item) return (text) => convert(field, text);
  return (text, previous) => {
    const items = (previous ?? []) as unknown[];
    items.push(convert(item, text));
    return items;
  };
}

function helpOf(schema: z.ZodType, { fallback }: Field): string {
  const showsFallback = fallback !== undefined && typeof fallback !== "boolean" && typeof fallback !== "object";
  return [schema.description, showsFallback && `(default: ${fallback})`].filter(Boolean).join(" ");
}

/** For help and completion only: the operation's own input refuses a wrong value. */
function withChoices<Target extends Argument | Option>(target: Target, field: Field): Target {
  target.argChoices = (field.item ?? field).choices;
  return target;
}

export function flagOf(name: string): string {
  return name.replaceAll("_", "-");
}

export function argumentFor(name: string, schema: z.ZodType): Argument {
  const field = inspect(schema);
  const label = `${flagOf(name)}${field.item ? "..." : ""}`;
  const argument = new Argument(field.required ? `<${label}>` : `[${label}]`, helpOf(schema, field));
  return withChoices(argument, field).argParser(parserOf(field));
}

export function optionFor(name: string, schema: z.ZodType): Option {
  const field = inspect(schema);
  const help = helpOf(schema, field);
  if (field.type === "boolean")
    return new Option(
      `--${field.fallback === true ? "no-" : ""}${flagOf(name)}`,
      field.fallback === true ? `Turn off: ${help}` : help,
    );
  const { type } = field.item ?? field;
  const placeholder = type === "string" ? "value" : type === "number" ? "n" : "json";
  const notes = [help, field.required && "(required)", field.item && "(repeatable)"].filter(Boolean);
  return withChoices(new Option(`--${flagOf(name)} <${placeholder}>`, notes.join(" ")), field)
    .argParser(parserOf(field))
    .makeOptionMandatory(field.required);
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}
