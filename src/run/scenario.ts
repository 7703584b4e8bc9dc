// What a run is given. Every key is optional.
import * as z from "zod";
import { fields } from "../author/mistakes.ts";
import { timeOf } from "./soar/time.ts";

const mapping = z.record(z.string(), z.unknown());
const id = z.int().positive();
const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export const answer = fields({
  when: mapping.optional().describe("Use this answer only for parameters, or inputs, that hold these values."),
  status: z.enum(["success", "failed"]).optional().describe("`success`, the default, or `failed`."),
  message: z.string().optional().describe("The result's message."),
  data: z
    .union([z.array(z.unknown()), mapping])
    .optional()
    .describe("An action's data, or what a custom function returns."),
  summary: mapping.optional().describe("An action's summary."),
  required: z.array(z.string()).optional().describe("Parameters without which SOAR refuses the action."),
  answers: z.array(cell).optional().describe("A prompt's answers, in the order of its questions."),
  timeout: z.boolean().optional().describe("With `true`, nobody answers the prompt."),
  outputs: mapping.optional().describe("The outputs of a child playbook, which then does not run."),
});

export const httpMock = fields({
  method: z.string().optional().describe("By default, any."),
  url: z.string().describe("A path or a whole address. The query counts only if it is given."),
  status: z.int().min(100).max(599).optional(),
  json: z.unknown().optional(),
  text: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
});

const artifact = z.looseObject({ id: id.optional(), cef: mapping.optional(), tags: z.array(z.string()).optional() });

function haveOwnIds(artifacts: { id?: number }[]): boolean {
  const ids = artifacts.flatMap(({ id }) => id ?? []);
  return new Set(ids).size === ids.length;
}

export const scenario = fields({
  container: z
    .looseObject({ id: id.optional(), tags: z.array(z.string()).optional() })
    .optional()
    .describe("The event's fields, such as name, label and severity."),
  artifacts: z
    .array(artifact)
    .refine(haveOwnIds, "Two artifacts have the same id.")
    .optional()
    .describe("A list, each with its fields under `cef`."),
  inputs: mapping.optional().describe("A playbook's inputs, or a function's arguments."),
  lists: z
    .record(z.string(), z.array(z.array(cell)))
    .optional()
    .describe("Custom lists by name, each a list of rows."),
  finding: mapping.optional().describe("The Enterprise Security finding that `finding:` reads."),
  tasks: z
    .array(z.looseObject({ name: z.string() }))
    .optional()
    .describe("The tasks of the container's workbook."),
  vault: z
    .array(fields({ name: z.string(), content: z.string() }))
    .optional()
    .describe("Files, each with a name and content."),
  scope: z.enum(["new", "all"]).optional().describe("Which artifacts the run reads. By default, new ones."),
  last_artifact: id.optional().describe("The id of the last artifact that an earlier run saw. Later ones are new."),
  now: z
    .string()
    .refine((text) => !Number.isNaN(timeOf(text)), "Write a time such as 2027-01-01T00:00:00Z.")
    .optional()
    .describe("The time at which the run starts."),
  mocks: z
    .record(z.string(), z.union([answer, z.array(answer)]))
    .optional()
    .describe("Answers by the name of a block, or else of an action, child playbook or custom function."),
  http: z.array(httpMock).optional().describe("Answers to the HTTP requests of custom code."),
  order: z
    .union([z.enum(["started", "reversed"]), z.int(), z.array(z.string())])
    .optional()
    .describe("How parallel results arrive: as started, reversed, shuffled by a seed, or these blocks last, in turn."),
});

export type Scenario = z.output<typeof scenario>;
export type Answer = z.output<typeof answer>;
export type HttpMock = z.output<typeof httpMock>;
