// Copies a form into a block, as the editor does when an action, function or child is chosen. No value is ever changed.
import {
  type ActionForm,
  actionFormIn,
  type ChildForm,
  type Filling,
  type FunctionForm,
  functionFormIn,
  hasDefault,
  hasOwnCode,
  inputsLeftOut,
  isSameApp,
  listsTakenAsItems,
} from "../analysis/forms.ts";
import { requiredParameters } from "../playbook/blocks.ts";
import type { Block } from "../playbook/schema.ts";
import { storedRequired, USUAL_ACTION_TYPE } from "./blocks/action.ts";
import { formField } from "./blocks/custom-function.ts";
import type { Draft } from "./draft.ts";

export function fillBlock(draft: Draft, { fill, form, overrules }: Filling): void {
  const block = draft.playbook.coa.data.nodes[fill];
  if (block?.type === "action" && form.kind === "action") fillAction(draft, block, form, overrules);
  else if (!block || draft.isTakenOver(block)) return;
  else if (block.type === "utility" && form.kind === "function") fillFunction(block, form);
  else if (block.type === "playbook" && form.kind === "playbook") fillChild(block, form);
}

function fillAction(draft: Draft, block: Block<"action">, form: ActionForm, overrules = false): void {
  const { data } = block;
  const own = actionFormIn(block);
  const isOtherApp = !isSameApp(own, form);
  if (isOtherApp && !overrules) return;
  const kept: Partial<ActionForm> = isOtherApp ? {} : own;
  Object.assign(data, { connector: kept.app || form.app, connectorId: kept.appId ?? form.appId ?? "" });
  if (overrules || !own.type || own.type === USUAL_ACTION_TYPE)
    // A block whose app alone was found must not pass for a complete one.
    data.actionType = form.type ?? (kept.app && kept.appId ? data.actionType : "");
  if (draft.isTakenOver(block)) return;

  if (isOtherApp) data.requiredParameters = [];
  const listed = requiredParameters(block);
  for (const parameter of form.required ?? []) {
    if (listed.includes(parameter.name)) continue;
    data.requiredParameters = [...(data.requiredParameters ?? []), storedRequired(parameter, draft.editor)];
  }
  for (const parameter of form.required ?? []) {
    // SOAR applies a default only in its forms, so it must be in the block to be sent.
    if (hasDefault(parameter) && (data.parameters?.[parameter.name] ?? undefined) === undefined)
      data.parameters = { ...data.parameters, [parameter.name]: parameter.default };
  }
}

function fillFunction(block: Block<"utility">, form: FunctionForm): void {
  const { data } = block;
  const name = data.customFunction?.name ?? "";
  // A list is collected into other variables than an item, and custom code may name them.
  if (hasOwnCode(block) && listsTakenAsItems(block, form).length > 0) return;
  const own = functionFormIn(block).inputs;
  const isList = (input: string) => [...own, ...form.inputs].some((one) => one.name === input && one.isList);
  const undeclared = own.filter((input) => !form.inputs.some((declared) => declared.name === input.name));
  const fields = [...form.inputs, ...undeclared].map((input) => formField({ ...input, isList: isList(input.name) }));
  const stored = { ...data.utilities?.[name], description: form.description, fields, label: name, name };
  data.utilities = { ...data.utilities, [name]: stored };
  const blanks = Object.fromEntries(form.inputs.map((input) => [input.name, null]));
  data.values = { ...data.values, [name]: { ...blanks, ...data.values?.[name] } };
}

function fillChild(block: Block<"playbook">, form: ChildForm): void {
  if (form.type !== "data") return;
  const blanks = inputsLeftOut(block, form).map((name) => [name, { datapaths: [], deduplicate: false }]);
  Object.assign(block.data, {
    playbookType: form.type,
    inputs: { ...block.data.inputs, ...Object.fromEntries(blanks) },
  });
}
