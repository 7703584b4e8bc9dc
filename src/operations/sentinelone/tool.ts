// What the tools of this toolset have in common.
import * as z from "zod";
import { type Context, defineOperation, type Operation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { envelopeOf } from "../../sentinelone/errors.ts";
import { fitted } from "../../sentinelone/fit.ts";
import { parseExact } from "../../sentinelone/json.ts";
import { Services } from "../../sentinelone/service.ts";
import { SENTINELONE } from "../../sentinelone/settings.ts";

export const TOOLSET = { toolset: "sentinelone", answersJson: true, errorText: envelopeOf, byDefault: false } as const;

type Tool<Input extends z.ZodObject, Result> = Omit<Operation<Input, Result>, "toolset" | "effect" | "run"> & {
  read(input: z.output<Input>, services: Services, context: Context): Promise<Result>;
};

export function defineTool<Input extends z.ZodObject, Result extends object>({ read, ...tool }: Tool<Input, Result>) {
  return defineOperation<Input, Result>({
    ...TOOLSET,
    fit: fitted,
    ...tool,
    effect: "read",
    untrusted: true,
    async run(input, context) {
      const { config, headers } = await context.outside();
      return read(input, new Services(config.read(SENTINELONE), headers, context), context);
    },
  });
}

/** Some clients send numbers as text. */
export const integer = z.coerce.number().int();

export const text = z.string().trim().min(1);

/** A list of names, which may also come as JSON text or as plain text. */
export const names = z.union([z.array(z.string()), z.string()]);

export function namesIn(given: string | string[], field: string): string[] {
  if (typeof given !== "string") return given.flatMap((item) => namesIn(item, field));
  if (!given.trimStart().startsWith("[")) return [given];
  const { data } = z.array(z.string()).safeParse(jsonIn(given, field));
  if (!data) throw new InputError(`${field}: must be a list of names.`);
  return data;
}

/** Callers give structured arguments either parsed or as JSON text. */
export function jsonIn(given: unknown, field: string): unknown {
  if (typeof given !== "string") return given;
  try {
    return given.trim() === "" ? undefined : parseExact(given);
  } catch (error) {
    throw new InputError(`${field}: is not valid JSON (${(error as Error).message}).`);
  }
}
