import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { fields, mapAll, mistake, within } from "../mistakes.ts";
import { filled } from "../patch.ts";
import { comparisons, expandTest, shrinkTest } from "./comparison.ts";
import { defineKind, next, text } from "./kind.ts";

const test = {
  name: text.optional().describe("The branch's label."),
  if: comparisons.describe("A comparison, or a list of which all must hold."),
  if_any: comparisons.describe("A list of comparisons of which one must hold."),
};
const filterBranch = fields({ ...test, next });
const decisionBranch = fields({ ...test, else: z.literal(true).optional().describe("In place of `if`."), next });
export type Branch = z.output<typeof decisionBranch>;

const options = {
  case_sensitive: z.boolean().optional().describe("Whether case matters in comparisons. SOAR's default is true."),
  delimiter: text.optional().describe("Split text operands into lists at this."),
};

export const BLANK_COMPARISON = { op: "==", param: "", value: "" };

function expandBranch(branch: Branch, conditionIndex: number, editor: Editor): JsonObject {
  const { comparisons, logic } = expandTest(["if", branch.if], ["if_any", branch.if_any]);
  if (comparisons.length > 0 === (branch.else ?? false))
    throw mistake("A branch needs exactly one of if, if_any and, last in a decision, else: true.");
  return filled({
    comparisons: (branch.else ? [BLANK_COMPARISON] : comparisons).map((row) => ({ conditionIndex, ...row })),
    conditionIndex,
    conditionKey: editor.stores("conditionKeys") ? `condition_key_${conditionIndex}` : undefined,
    customName: branch.name,
    logic,
  });
}

function expand(short: z.output<z.ZodObject<typeof options>> & { branches: Branch[] }, editor: Editor) {
  const { branches, case_sensitive, delimiter } = short;
  return {
    conditions: mapAll(branches, (branch, at) => within(["branches", at], () => expandBranch(branch, at, editor))),
    advanced: { ...filled({ case_sensitive }), ...(delimiter !== undefined && { delimiter, delimiter_enabled: true }) },
  };
}

function shrink({ conditions, advanced }: Block<"filter" | "decision">["data"]): object {
  return {
    branches: conditions?.map((condition) =>
      filled({
        name: condition.customName,
        ...(condition.type === "else" ? { else: true } : shrinkTest(condition, "if", "if_any")),
      }),
    ),
    ...filled({ case_sensitive: advanced?.case_sensitive }),
    ...(advanced?.delimiter_enabled && { delimiter: advanced.delimiter ?? "" }),
  };
}

export const filter = defineKind(
  { branches: z.array(filterBranch).min(1).describe("Each is {name, if or if_any, next}."), ...options },
  {
    name: "filter",
    nodeType: "filter",
    summary:
      "Follows every branch that matches, and keeps the matching rows. Later blocks read those of branch N as `filtered-data:NAME:condition_N:DATAPATH`.",
    example: { branches: [{ name: "has a URL", if: 'artifact:*.cef.requestURL != ""' }] },
    expand,
    shrink,
  },
);

export const decision = defineKind(
  { branches: z.array(decisionBranch).min(1).describe("Each is {name, if or if_any or else, next}."), ...options },
  {
    name: "decision",
    nodeType: "decision",
    summary: "Follows the first branch that matches. It keeps no rows, so later blocks read all of them.",
    example: { branches: [{ name: "urgent", if: "container:severity == high" }, { else: true }] },
    expand(short, editor) {
      const early = short.branches.slice(0, -1).findIndex((branch) => branch.else);
      if (early >= 0) throw mistake("The else branch must come last.", "branches", early);
      const data = expand(short, editor);
      const conditions = data.conditions.map((condition, at) => {
        const [type, display] = short.branches[at]?.else
          ? ["else", "Else"]
          : at === 0
            ? ["if", "If"]
            : ["elif", "Else If"];
        return { ...condition, display, type };
      });
      return { ...data, conditions };
    },
    shrink,
  },
);
