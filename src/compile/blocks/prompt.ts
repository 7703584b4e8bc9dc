import { dispatchersOf } from "../../playbook/blocks.ts";
import { generatedName } from "../../playbook/generated-names.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Dialect } from "../../playbook/versions/dialect.ts";
import type { Emitter } from "../context.ts";
import { callbackArguments } from "../flow.ts";
import {
  banner,
  call,
  indent,
  listLines,
  literal,
  type Paragraph,
  pythonBoolean,
  quote,
  tripleQuote,
} from "../python-text.ts";
import { formatOptions, templateParameters } from "../templates.ts";

type Prompt = Block<"prompt">["data"];
type Question = NonNullable<Prompt["responses"]>[number];

const firstValue = (datapath: string) => `phantom.collect2(container=container, datapath=["${datapath}"])[0][0]`;

/** Approvers that are looked up during the run. */
const DYNAMIC_USERS = new Map([
  ["container_owner", "container.get('owner_name', None)"],
  ["launching_user", firstValue("playbook:launching_user.name")],
  ["finding_owner", firstValue("finding:owner")],
]);

export const emitPrompt: Emitter<Block<"prompt">> = (block, context) => {
  const { data } = block;
  const { dialect } = context;
  const isExternal = data.hasExternalApprover === true;
  const questions = data.responses ?? [];
  return [
    banner(data.advanced?.description),
    [`# set ${dialect.approverWording ? "approver" : "user"} and message variables for phantom.prompt call`],
    [...(isExternal ? [] : approverLines(data.approver, dialect)), `message = ${tripleQuote(data.message ?? "")}`],
    templateParameters(data.parameters),
    responseTypes(questions),
    [
      call(
        "phantom.prompt2",
        "container=container",
        !isExternal && (dialect.promptRole ? "user=user, role=role" : "user=user"),
        `message=message, respond_in_mins=${literal(data.responseTime, dialect)}, name=${quote(context.name)}, parameters=parameters`,
        questions.length > 0 && "response_types=response_types",
        callbackArguments(context),
        dispatchersOf(block).length > 0 && `dispatch_callback=${generatedName("dispatch", context.name)}`,
        context.scope,
        ...formatOptions(context),
      ),
    ],
  ];
};

function approverLines(approver: Prompt["approver"], { promptRole }: Dialect): string[] {
  if (!promptRole) return [`user = ${quote(String(typeof approver === "string" ? approver : approver?.value))}`];
  const { type, value } = typeof approver === "string" ? { type: undefined, value: undefined } : (approver ?? {});
  const name = quote(String(value));
  return [
    `user = ${type === "role" ? "None" : (DYNAMIC_USERS.get(value ?? "") ?? name)}`,
    `role = ${type === "user" ? "None" : name}`,
  ];
}

function responseTypes(questions: Question[]): Paragraph {
  if (questions.length === 0) return [];
  const entries = questions.flatMap((question, at) => [
    "{",
    ...indent([
      `"prompt": ${quote(question.responsePrompt ?? "")},`,
      '"options": {',
      ...indent(answerOptions(question)),
      "},",
    ]),
    at < questions.length - 1 ? "}," : "}",
  ]);
  return ["# responses", "response_types = [", ...indent(entries), "]"];
}

function answerOptions({ responseType, responseOptions, required }: Question): string[] {
  const options = responseOptions ?? [];
  const head = (type: string) => [
    `"type": "${type}",`,
    ...(typeof required === "boolean" ? [`"required": ${pythonBoolean(required)},`] : []),
  ];
  if (responseType === "message") return head("message");
  if (responseType === "range" || responseType === "customRange") {
    return [...head("range"), `"min": ${Number(options[0])},`, `"max": ${Number(options[1])},`];
  }
  return [
    ...head("list"),
    ...listLines(
      '"choices": ',
      options.map((choice) => quote(String(choice))),
      ",",
    ),
  ];
}
