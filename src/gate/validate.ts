import type * as z from "zod";
import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";

export type Arguments = Record<string, unknown>;

export const REQUIRED = "is required";

export function isLoose(schema: z.ZodObject): boolean {
  return schema.def.catchall !== undefined && schema.def.catchall._zod.def.type !== "never";
}

/** `offered` gives the arguments to suggest, where this caller was shown others than `fields`. */
export function refuseUnknown(given: Arguments, fields: string[], offered = () => fields): void {
  const unknown = Object.keys(given).find((field) => !fields.includes(field));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, offered()) || ` It takes: ${offered().join(", ") || "none"}.`;
  throw new InputError(`There is no argument "${unknown}".${hint}`);
}

/** `nameField` spells a field as the caller does, for messages. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  given: Arguments,
  nameField = (field: string) => field,
  offered?: () => string[],
): z.output<Schema> {
  if (!isLoose(schema)) refuseUnknown(given, Object.keys(schema.shape), offered);
  const { data, error } = schema.safeParse(given, { error: plainMessage });
  if (!error) return data;
  const problems = error.issues.map(({ path: [field, ...rest], message }) =>
    field === undefined ? message : `${[nameField(String(field)), ...rest].join(".")}: ${message}`,
  );
  throw new InputError(problems.join("; "));
}

/** For a field that takes several types, zod says only "Invalid input". */
function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return REQUIRED;
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return undefined;
  const faults = issue.errors.flatMap((found) => found.slice(0, 1));
  const ofRightType = faults.find(({ code, path }) => code !== "invalid_type" || path.length > 0);
  if (ofRightType) return [ofRightType.path.join("."), ofRightType.message].filter(Boolean).join(": ");
  const types = faults.flatMap((fault) => (fault.code === "invalid_type" ? fault.expected : []));
  return `Invalid input: expected ${[...new Set(types)].join(" or ")}`;
}
