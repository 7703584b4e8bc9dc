// What `set` carries over when a block is given another action, asset, function or child, and what it drops.
import { isDeepStrictEqual } from "node:util";
import { hasDefault } from "../../analysis/forms.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { listOf, type ShortBlock } from "../blocks/kind.ts";
import { splitCallee } from "../blocks/playbook.ts";

const CHOICES: Record<string, string[]> = {
  action: ["action", "asset"],
  custom_function: ["function"],
  playbook: ["playbook"],
};

export function changesChoice(before: ShortBlock, patch: JsonObject): boolean {
  return (CHOICES[before.type] ?? []).some((field) => differs(before, patch, field));
}

function differs(before: ShortBlock, patch: JsonObject, field: string): boolean {
  return patch[field] !== undefined && !isDeepStrictEqual(listOf(patch[field]), listOf(before[field]));
}

/** A hand-written function has the guards and inputs of the old form in its text, so those stay. */
export function withoutOldForm(before: ShortBlock, patch: JsonObject, isTakenOver: boolean): JsonObject {
  if (before.type === "action") {
    const { app: _app, app_id: _id, action_type: _type, required, ...rest } = before;
    if (isTakenOver) return { ...rest, required };
    const emptied = differs(before, patch, "action") ? {} : emptiedDefaults(before);
    return { ...rest, parameters: { ...(before.parameters as JsonObject), ...emptied } };
  }
  if (isTakenOver) return before;
  const given = Object.entries(isObject(before.inputs) ? before.inputs : {}).filter(
    ([, value]) => listOf(value ?? undefined).length > 0,
  );
  const { list_inputs, playbook_type: _type, repo_id, ...rest } = before;
  const repositoryOf = (callee: unknown) => splitCallee(String(callee))[0];
  return {
    ...rest,
    inputs: Object.fromEntries(given),
    ...(list_inputs !== undefined && { list_inputs: listOf(list_inputs).filter((name) => !isRemoved(patch, name)) }),
    ...(repo_id !== undefined && repositoryOf(patch.playbook) === repositoryOf(before.playbook) && { repo_id }),
  };
}

function isRemoved({ inputs }: JsonObject, input: unknown): boolean {
  return inputs === null || (isObject(inputs) && inputs[String(input)] === null);
}

/** The editor does not store a default that its author cleared. Said outright, it is not written back with the new form. */
function emptiedDefaults({ required, parameters }: ShortBlock): JsonObject {
  const emptied = listOf(required)
    .filter(isObject)
    .map((entry) => ({ type: "string", ...entry, name: String(entry.name) }))
    .filter((entry) => hasDefault(entry) && !(isObject(parameters) && entry.name in parameters));
  return Object.fromEntries(emptied.map(({ name, type }) => [name, type === "boolean" ? false : ""]));
}

/** A list input stays one when it is given a single datapath. */
export function withListsKept(before: ShortBlock, patch: JsonObject): JsonObject {
  const [old, now] = [before.inputs, patch.inputs];
  if (before.type !== "custom_function" || !isObject(old) || !isObject(now)) return before;
  const lists = Object.keys(now).filter((name) => Array.isArray(old[name]));
  return {
    ...before,
    list_inputs: [...listOf(before.list_inputs), ...lists].filter((name) => !isRemoved(patch, name)),
  };
}
