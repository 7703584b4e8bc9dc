// A utility calls a custom function, or else some functions of the `phantom` API.
import { isObject } from "../../platform/json.ts";
import { type Checked, either, flag, list, listOf, maybe, record, scalar, string, table, text } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

/** What `set_owner` is given: a `user` or a `role`, and its name. */
const owner = record({ type: string, value: scalar });
const formField = record({ name: string, inputType: text, required: flag, hidden: flag });
const shape = record({
  ...common,
  utilityType: text,
  customFunction: maybe(record({ name: text, repoName: text })),
  utilities: table(record({ fields: list(formField), refreshNotableData: flag })),
  values: table(table(either(scalar, either(listOf(scalar), owner)))),
});

export function isOwner(value: unknown): value is Checked<typeof owner> {
  return isObject(value);
}

function customFunctionOf({ utilityType, customFunction }: Checked<typeof shape>) {
  return (utilityType === "custom_function" && customFunction) || undefined;
}

export const utility = blockType({
  shape,
  hasUserCode: true,
  awaitedAs: "custom_function_names",
  noun: (data) => (customFunctionOf(data) ? "a custom function" : "an API call"),
  describe(data) {
    const { name, repoName } = customFunctionOf(data) ?? {};
    return name ? `${repoName}/${name}` : Object.keys(data.values ?? {}).join(", ");
  },
  callsBack: (data) => customFunctionOf(data) !== undefined,
  publishes: (data) => (customFunctionOf(data) ? ["custom_function_result"] : []),
  visitSlots(data, visit) {
    const chosen = customFunctionOf(data);
    for (const [call, values] of Object.entries(data.values ?? {})) {
      // The editor keeps the values of a custom function that was chosen earlier.
      if (chosen && call !== chosen.name) continue;
      for (const [key, value] of Object.entries(values ?? {})) {
        if (isOwner(value)) visit(value.value, ["values", call, key, "value"], "parameter", key);
        else if (key !== "_internal") visit(value, ["values", call, key], "parameter", key);
      }
    }
  },
  callee(data) {
    const { name, repoName: repository } = customFunctionOf(data) ?? {};
    return name ? { kind: "function", repository, name } : undefined;
  },
});
