import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { fields, mistake } from "../mistakes.ts";
import { filled } from "../patch.ts";
import { TEMPLATE_FIELDS } from "./format.ts";
import { defineKind, names, next, scalar, text } from "./kind.ts";

const question = z.union([
  text,
  fields({
    ask: text,
    answer: z
      .union([z.enum(["yes/no", "text"]), z.array(scalar), fields({ min: z.number(), max: z.number() })])
      .optional(),
    required: z.boolean().optional(),
  }),
]);
type StoredQuestion = NonNullable<Block<"prompt">["data"]["responses"]>[number];

const DEFAULT_MINUTES = 30;

export const prompt = defineKind(
  {
    user: text.optional().describe("Who is asked: a user name, `container_owner` or `launching_user`."),
    role: text.optional().describe("The role that is asked, in place of a user."),
    message: text.optional().describe("A template."),
    ...TEMPLATE_FIELDS,
    questions: z
      .array(question)
      .optional()
      .describe(
        "Each is a Yes/No question, or {ask, answer, required} where answer is `text`, a list of choices or {min, max}.",
      ),
    sent_by: names
      .optional()
      .describe("For an external approver, the actions that send the link. No edge leads to them."),
    minutes: z.number().optional().describe(`The time to answer. Default: ${DEFAULT_MINUTES}.`),
    next,
  },
  {
    name: "prompt",
    nodeType: "prompt",
    summary: "Asks a person, and waits. Read the first answer as `NAME:action_result.summary.responses.0`.",
    example: { role: "Administrator", message: "About {0}", parameters: ["container:name"], questions: ["Close it?"] },

    expand(
      { user, role, message = "", parameters = [], separator, drop_none, questions = [], minutes, sent_by },
      editor,
    ) {
      const value = user ?? role;
      if (value === undefined || (user !== undefined && role !== undefined))
        throw mistake("A prompt needs exactly one of user and role.");
      return {
        advanced: filled({ separator, drop_none }),
        approver: editor.dialect.promptRole ? { type: role === undefined ? "user" : "role", value } : value,
        ...(editor.stores("externalApprovers") && {
          hasExternalApprover: false,
          samlEnabled: false,
          samlGroupsAllowed: [],
        }),
        ...(sent_by !== undefined && { hasExternalApprover: true }),
        message,
        parameters,
        responseTime: minutes ?? DEFAULT_MINUTES,
        responses: questions.map((short) => expandQuestion(short, editor)),
      };
    },

    shrink({ approver, message, parameters, advanced, responses, responseTime }) {
      const { type, value } = typeof approver === "string" ? { type: "user", value: approver } : (approver ?? {});
      return {
        [type === "role" ? "role" : "user"]: value ?? "",
        ...filled({
          message,
          parameters,
          separator: advanced?.separator,
          drop_none: advanced?.drop_none,
          questions: responses?.map(shrinkQuestion),
          minutes: responseTime === DEFAULT_MINUTES ? undefined : Number(responseTime),
        }),
      };
    },
  },
);

function expandQuestion(short: z.output<typeof question>, editor: Editor): JsonObject {
  const { ask, answer = "yes/no", required = true } = typeof short === "string" ? { ask: short } : short;
  const asked = { ...(editor.stores("requiredAnswers") && { required }), responsePrompt: ask };
  if (answer === "text")
    return { ...asked, responseType: "message", ...(editor.stores("blankOptions") && { responseOptions: [] }) };
  if (answer === "yes/no") return { ...asked, responseType: answer, responseOptions: ["Yes", "No"] };
  if (Array.isArray(answer)) return { ...asked, responseType: "customList", responseOptions: answer };
  const responseType = answer.min === 1 && answer.max === 100 ? "range" : "customRange";
  return { ...asked, responseType, responseOptions: [answer.min, answer.max] };
}

function shrinkQuestion({ responsePrompt, responseType, responseOptions, required }: StoredQuestion): unknown {
  const range = { min: Number(responseOptions?.[0]), max: Number(responseOptions?.[1]) };
  const answers: JsonObject = { message: "text", customList: responseOptions ?? [], range, customRange: range };
  const answer = answers[responseType ?? ""];
  const ask = responsePrompt ?? "";
  if (answer === undefined && required !== false) return ask;
  return { ask, ...(answer !== undefined && { answer }), ...(required === false && { required }) };
}
