import { amount, type Checked, either, flag, list, maybe, record, scalar, string, text, texts } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const shape = record({
  ...common,
  approver: maybe(either(string, record({ type: text, value: text }))),
  hasExternalApprover: flag,
  nestedNodeChildren: list(amount),
  message: text,
  parameters: texts,
  responseTime: amount,
  responses: list(record({ responsePrompt: text, responseType: text, responseOptions: list(scalar), required: flag })),
});

/** The user or role that is asked. Early editors stored only a user's name. */
export function approverName({ approver }: Checked<typeof shape>): string | null | undefined {
  return typeof approver === "string" ? approver : approver?.value;
}

export const prompt = blockType({
  shape,
  hasUserCode: false,
  awaitedAs: "action_names",
  noun: () => "a prompt block",
  describe: (data) => `asks ${approverName(data) || "nobody"}`,
  callsBack: () => true,
  publishes: () => ["action_result", "artifact"],
  visitSlots: ({ parameters }, visit) => visit(parameters, ["parameters"], "template"),
  templates: ({ message, parameters }) => [{ path: ["message"], text: message, parameters }],
});
