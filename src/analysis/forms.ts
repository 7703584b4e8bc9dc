// When something is chosen for a block, the editor copies its form into the node: an action's app, type and required
// parameters, or the inputs of a custom function or child playbook. Here is what a form holds, and what a block lacks of it.
import { type JsonObject, objectsIn } from "../platform/json.ts";
import { callsCustomFunction, identifier } from "../playbook/blocks.ts";
import type { Scalar } from "../playbook/checks.ts";
import { DEFAULT_USER_CODE } from "../playbook/field-classes.ts";
import type { Block } from "../playbook/schema.ts";

export interface RequiredParameter {
  name: string;
  type: string;
  default?: Scalar;
}

/** Without `type`, the action is known only in part, and `required` may not be all. */
export interface ActionForm {
  kind: "action";
  app: string;
  appId?: string | number;
  type?: string;
  required?: RequiredParameter[];
}

export interface FunctionInput {
  name: string;
  isList: boolean;
  contains: string[];
  description: string;
  placeholder: string;
}

export interface FunctionForm {
  kind: "function";
  description: string;
  inputs: FunctionInput[];
}

export interface ChildForm {
  kind: "playbook";
  type: string;
  inputs: string[];
}

export type Form = ActionForm | FunctionForm | ChildForm;

/** A place where a block's form may be found. */
export type FormSource = (block: Block) => Form | undefined;

/** A form for the block whose id is `fill`. With `overrules`, it replaces the app and type that the block records. */
export interface Filling {
  fill: string;
  form: Form;
  overrules?: boolean;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : "");
const textsOf = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);

/** From a function's `.json` or its record on an instance, which agree in these fields. */
export function functionForm({ description, inputs }: JsonObject): FunctionForm {
  return {
    kind: "function",
    description: textOf(description),
    inputs: objectsIn(inputs)
      .filter(({ name }) => textOf(name) !== "")
      .map((input) => ({
        name: textOf(input.name),
        isList: input.input_type === "list",
        contains: textsOf(input.contains_type),
        description: textOf(input.description),
        placeholder: textOf(input.placeholder),
      })),
  };
}

/** From a playbook's `coa` or its record on an instance. */
export function childForm({ playbook_type, input_spec }: JsonObject): ChildForm {
  const inputs = objectsIn(input_spec).flatMap(({ name }) => textOf(name) || []);
  return { kind: "playbook", type: textOf(playbook_type) || "automation", inputs };
}

export function assetsOf({ data }: Block<"action">): string[] {
  return (data.connectorConfigs ?? []).flatMap((asset) => asset?.trim() || []);
}

/** As far as the block records it. */
export function actionFormIn({ data }: Block<"action">): ActionForm {
  const { connectorId } = data as { connectorId?: string | number };
  const required = (data.requiredParameters ?? []).map((entry) => {
    if (typeof entry === "string") return { name: entry, type: "string" };
    const { default: preset } = entry as { default?: Scalar };
    return { name: entry.field, type: entry.data_type ?? "", ...(preset !== undefined && { default: preset }) };
  });
  return {
    kind: "action",
    app: data.connector ?? "",
    appId: connectorId || undefined,
    ...(data.actionType && { type: data.actionType, required }),
  };
}

export function functionFormIn({ data }: Block<"utility">): FunctionForm {
  const stored: JsonObject = data.utilities?.[data.customFunction?.name ?? ""] ?? {};
  const inputs = objectsIn(stored.fields).map((field) => ({
    ...field,
    input_type: field.inputType,
    contains_type: field.dataTypes,
  }));
  return functionForm({ description: stored.description, inputs });
}

/** A spec gives only the names of a function's inputs, and the editor gives their descriptions too. */
export function isUndescribed({ description, inputs }: FunctionForm): boolean {
  return !description && inputs.every((input) => !input.description && !input.placeholder && !input.contains.length);
}

/** What is not recorded does not count against it. Only a GUID is the same on every instance. */
export function isSameApp(a: ActionForm, b: ActionForm): boolean {
  if (typeof a.appId === "string" && typeof b.appId === "string")
    return a.appId.toLowerCase() === b.appId.toLowerCase();
  return !a.app || !b.app || a.app.toLowerCase() === b.app.toLowerCase();
}

/** Apps also declare an empty default, or `false` for text, to mean none. */
export function hasDefault({ type, default: preset }: RequiredParameter): boolean {
  return (preset ?? "") !== "" && (typeof preset !== "boolean" || type === "boolean");
}

export function hasOwnCode({ customCode, userCode }: Block): boolean {
  return !!customCode || (!!userCode?.trim() && userCode !== DEFAULT_USER_CODE);
}

/** A block with no action or no asset is not incomplete in this sense, since nothing could fill it. */
export function isIncompleteAction(block: Block): boolean {
  if (block.type !== "action" || !block.data.action || assetsOf(block).length === 0) return false;
  const { connector, connectorId, actionType } = block.data as JsonObject;
  // The editor itself now and then leaves the id out, but never blank.
  return !connector || connectorId === "" || !actionType;
}

/** The list inputs that a block passes one item at a time. */
export function listsTakenAsItems(block: Block<"utility">, { inputs }: FunctionForm): string[] {
  const values = block.data.values?.[block.data.customFunction?.name ?? ""] ?? {};
  const lists = functionFormIn(block).inputs.flatMap(({ name, isList }) => (isList ? name : []));
  return inputs.flatMap(({ name, isList }) =>
    isList && (values[name] ?? "") !== "" && !lists.includes(name) ? name : [],
  );
}

export function inputsLeftOut({ data }: Block<"playbook">, { inputs }: ChildForm): string[] {
  const given = Object.keys(data.inputs ?? {}).map(identifier);
  return inputs.filter((name) => !given.includes(identifier(name)));
}

/** What makes a block run otherwise than one that was made in the editor, in words. An input that is left out does not. */
export function whatIsMissing(block: Block, form: Form | undefined): string | undefined {
  if (block.type === "action" && isIncompleteAction(block)) {
    const { app, type } = actionFormIn(block);
    const what = !app ? "its app" : !type ? "the action's type and required parameters" : "its app's id";
    return `the block does not record ${what}`;
  }
  // Such code decides for itself what is passed.
  if (block.customCode || /^[ \t]*(parameters|inputs) *=/m.test(block.userCode ?? "")) return undefined;
  if (form?.kind === "function" && block.type === "utility" && callsCustomFunction(block)) {
    const [list] = isUndescribed(functionFormIn(block)) ? listsTakenAsItems(block, form) : [];
    return list && `the function takes "${list}" as a list, but the block passes one item at a time`;
  }
  const isUnfed = form?.kind === "playbook" && form.type === "data" && form.inputs.length > 0;
  return isUnfed &&
    block.type === "playbook" &&
    block.data.playbookType === "automation" &&
    !Object.keys(block.data.inputs ?? {}).length
    ? "the child is an input playbook, but the block has none of its inputs"
    : undefined;
}
