// A whole playbook as people write it. Blocks are checked one at a time, each by its own type's schema.
import * as z from "zod";
import { COMMON, names, text } from "../blocks/kind.ts";
import { fields } from "../mistakes.ts";
import { SETTINGS } from "../settings.ts";

export const SPEC_VERSION = 1;

const version = z.union([text, z.number()]);
const { extra } = COMMON;

export const SPEC = {
  spec: z
    .number()
    .max(SPEC_VERSION, "This spec is from a newer soarctl; upgrade to read it")
    .optional()
    .describe("The version of this format."),
  soar: version.optional().describe("The SOAR version, such as `6.4`. Default: the newest known."),
  schema: text.optional().describe("The editor's schema, such as `5.0.23`. Default: that SOAR version's."),
  habits: z
    .record(text, z.boolean())
    .optional()
    .describe("Where the saved Python's style differs from its schema's usual one."),
  ...SETTINGS,
  start: names.optional().describe("The blocks that run first."),
  blocks: z.record(text, z.unknown()).optional().describe("The blocks by name, in the order of their functions."),
  edges: z
    .array(fields({ from: text, to: text, extra }))
    .optional()
    .describe("Edges that `next` cannot say. `#7` is a block that does not exist."),
  extra: extra.describe("A JSON merge patch for the rest of the document, applied last."),
  saved_python: fields({ of_spec: text, seal: text.optional(), text })
    .optional()
    .describe("Python that the graph does not give. It is used for as long as the rest of the spec is unchanged."),
};

export const specSchema = fields(SPEC);
export type Spec = z.output<typeof specSchema>;
