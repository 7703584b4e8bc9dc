import * as z from "zod";
import { KINDS } from "../blocks/kinds.ts";
import { functionSchema } from "../functions/spec.ts";
import { specSchema } from "./schema.ts";

/** The spec's JSON Schema, for editors. `schemas/spec.schema.json` is a copy that a test keeps current. */
export function specJsonSchema(): object {
  const block = z.union(KINDS.map(({ schema, summary }) => schema.describe(summary)));
  const whole = specSchema
    .extend({ blocks: z.record(z.string(), block).optional() })
    .meta({ title: "soarctl playbook spec" });
  return z.toJSONSchema(whole, { io: "input", target: "draft-7", reused: "ref" });
}

/** As `schemas/function.schema.json`. */
export function functionJsonSchema(): object {
  return z.toJSONSchema(functionSchema.meta({ title: "soarctl custom function spec" }), {
    io: "input",
    target: "draft-7",
  });
}
