import * as z from "zod";
import type { FunctionInput } from "../../analysis/forms.ts";
import { mistake, unknownName } from "../mistakes.ts";
import { filled, mapValues } from "../patch.ts";
import { defineKind, next, oneOrMore, scalar, text } from "./kind.ts";
import { expandLoop, loop, shrinkLoop } from "./loop.ts";
import { callee, splitCallee } from "./playbook.ts";

/** One input of the function's form, which the editor keeps in the node. */
export function formField(input: Pick<FunctionInput, "name" | "isList"> & Partial<FunctionInput>) {
  const { name, isList, contains: dataTypes = [], description = "", placeholder = "" } = input;
  const inputType = isList ? "list" : "item";
  return { dataTypes, description, inputType, label: name, name, placeholder, renderType: "datapath", required: false };
}

export const customFunction = defineKind(
  {
    function: callee.describe("The custom function, as repo/name."),
    inputs: z
      .record(text, oneOrMore(scalar).nullable())
      .optional()
      .describe("An item input is a value or null, and runs the function once for each row. A list input is a list."),
    list_inputs: z.array(text).optional().describe("List inputs whose value is stored without brackets."),
    refresh: z.boolean().optional().describe("The editor's option to refresh the event's data afterwards."),
    loop,
    next,
  },
  {
    name: "custom_function",
    nodeType: "utility",
    summary: "Runs a custom function. Read it as `NAME:custom_function_result.data.KEY` or `.success`.",
    example: { function: "community/list_deduplicate", inputs: { input_list: ["artifact:*.cef.sourceAddress"] } },
    stem: (short) => splitCallee(short.function)[1],
    orderedKeys: ({ inputs }) => Object.keys(inputs ?? {}),

    expand({ inputs = {}, list_inputs = [], ...short }, editor) {
      const stray = list_inputs.find((key) => !Object.hasOwn(inputs, key));
      if (stray !== undefined) throw mistake(unknownName("input", stray, Object.keys(inputs)), "list_inputs");
      const [repoName, name] = splitCallee(short.function);
      const fields = Object.entries(inputs).map(([key, value]) =>
        formField({ name: key, isList: Array.isArray(value) || list_inputs.includes(key) }),
      );
      return {
        advanced: filled({ refreshNotableData: short.refresh }),
        customFunction: { draftMode: false, name, repoName },
        ...expandLoop(short.loop, editor),
        selectMore: false,
        utilities: { [name]: { description: "", fields, label: name, name } },
        utilityType: "custom_function",
        values: { [name]: mapValues(inputs, (value) => (Array.isArray(value) && value.length === 0 ? null : value)) },
      };
    },

    shrink({ customFunction, utilities, values, advanced, loop }, inSavedOrder) {
      const name = customFunction?.name ?? "";
      const stored = inSavedOrder(values?.[name] ?? {});
      const form = utilities?.[name]?.fields ?? [];
      const lists = new Set(form.filter(({ inputType }) => inputType === "list").map((field) => field.name));
      const inputs = mapValues(stored, (value, key) => value ?? (lists.has(key) ? [] : null));
      return filled({
        function: `${customFunction?.repoName ?? ""}/${name}`,
        inputs,
        list_inputs: Object.keys(inputs).filter((key) => lists.has(key) && !Array.isArray(inputs[key])),
        refresh: advanced?.refreshNotableData,
        loop: shrinkLoop(loop),
      });
    },
  },
);
