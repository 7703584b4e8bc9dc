// What a test file holds.
import * as z from "zod";
import { fields } from "../author/mistakes.ts";
import { needsValue } from "../platform/as-meant.ts";
import { scenario } from "../run/scenario.ts";

export const TEST_FILE_VERSION = 1;

const pattern = (description: string) => z.unknown().optional().describe(description);
const names = (description: string) => z.array(z.string()).optional().describe(description);
const calls = z.int().min(0).optional().describe("How many times it was called. By default, at least once.");

const actionCalls = fields({
  calls,
  parameters: pattern("The sets of parameters of all its calls, as one list."),
  action: pattern("The action of each call."),
  assets: pattern("The assets of each call."),
  status: pattern("How each call ended: success or failed."),
});

const promptCalls = fields({
  calls,
  message: pattern("The text of each prompt."),
  to: pattern("The user or role that was asked."),
  questions: pattern("Its questions."),
  answers: pattern("The answers that it got."),
  status: pattern("How it ended: answered or expired."),
});

const calleeCalls = fields({
  calls,
  parameters: pattern("The inputs of all its calls, as one list of mappings."),
});

const byBlockOrAll = <Calls extends z.ZodType>(one: Calls, description: string) =>
  z
    .union([z.record(z.string(), one), z.array(z.unknown())])
    .optional()
    .describe(description);

/** The fields of a run that a test matches as they are. */
export const RUN_FIELDS = {
  status: z.enum(["success", "failed"]).optional().describe("As SOAR would mark the run."),
  blocks: pattern("All the blocks entered, in order, with on_start and on_finish."),
  outputs: pattern("A playbook's outputs, or what a function returned."),
  container: pattern("The container afterwards."),
  artifacts: pattern("Its artifacts afterwards."),
  notes: pattern("Its notes, each with a title and content."),
  comments: pattern("Its comments, as texts."),
  pins: pattern("Its pins, each with a message and data."),
  tasks: pattern("The tasks of its workbook."),
  vault: pattern("The files in its vault."),
  lists: pattern("The custom lists afterwards, by name."),
  created: pattern("The containers that the run made."),
  requests: pattern("The HTTP requests sent, each with a method, url and json."),
  log: pattern("The lines logged."),
  stalled: pattern("The branches that ended silently. Write [] for none."),
  unmocked: pattern("The answers that were made up for want of a mock. Write [] for none."),
};

export const expectation = fields({
  ...RUN_FIELDS,
  ran: names("Blocks that must have run."),
  not_run: names("Blocks that must not have run."),
  in_order: names("Blocks that must have run in this order, with any others between them."),
  actions: byBlockOrAll(actionCalls, "By the name of a block or action, or else a list of all the calls."),
  prompts: byBlockOrAll(promptCalls, "By the name of a block, or else a list of all the prompts."),
  calls: pattern("The calls of child playbooks and custom functions, each with a block, name and inputs."),
  nothing_else: z
    .boolean()
    .optional()
    .describe(
      "No actions, prompts, calls, requests, notes, comments, pins or new containers, unless they are given here.",
    ),
  callees: byBlockOrAll(calleeCalls, "Child playbooks and custom functions, by the name of the block or their own."),
  exception: pattern("The first uncaught exception: its type, or its type, message, block and line."),
});

export const testCase = fields({
  name: z.string().min(1),
  given: scenario.optional().describe("Laid over what the file gives."),
  expect: needsValue(expectation),
});

export const testFile = fields({
  $schema: z.string().optional(),
  version: z
    .int()
    .min(1)
    .max(TEST_FILE_VERSION, "This file is from a newer soarctl; upgrade to read it")
    .optional()
    .describe("The version of this format."),
  playbook: z.string().min(1).describe("The playbook or custom function, by a path from this file."),
  given: scenario.optional().describe("What every test is given."),
  tests: z.array(testCase).min(1, "Write at least one test"),
});

export type Expectation = z.output<typeof expectation>;
export type TestCase = z.output<typeof testCase>;
export type TestFile = z.output<typeof testFile>;

/** For editors. `schemas/test.schema.json` is a copy that a test keeps current. */
export function testJsonSchema(): object {
  const whole = testFile.meta({ title: "soarctl test file" });
  return z.toJSONSchema(whole, { io: "input", target: "draft-7", reused: "ref" });
}
