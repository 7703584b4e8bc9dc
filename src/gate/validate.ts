import type * as z from "zod";
import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";

export type Arguments = Record<string, unknown>;

export function isLoose(schema: z.ZodObject): boolean {
  return schema.def.catchall !== undefined && schema.def.catchall._zod.def.type !== "never";
}

export function refuseUnknown(given: Arguments, fields: string[]): void {
  const unknown = Object.keys(given).find((field) => !fields.includes(field));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, fields) || ` It takes: ${fields.join(", ") || "none"}.`;
  throw new InputError(`There is no argument "${unknown}".${hint}`);
}

/** `nameField` spells a field as the caller does, for messages. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  given: Arguments,
  nameField = (field: string) => field,
): z.output<Schema> {
  if (!isLoose(schema)) refuseUnknown(given, Object.keys(schema.shape));
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const problems = error.issues.map(({ path: [field, ...rest], message }) =>
    field === undefined ? message : `${[nameField(String(field)), ...rest].join(".")}: ${message}`,
  );
  throw new InputError(problems.join("; "));
}
