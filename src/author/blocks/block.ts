// From a block's short form to the node that the editor would save, and back. Edges and joins are in `flow.ts`.
import { orderKeys } from "../../compile/key-order.ts";
import type { JsonObject } from "../../platform/json.ts";
import { identifier } from "../../playbook/blocks.ts";
import { DEFAULT_USER_CODE } from "../../playbook/field-classes.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { Mistakes } from "../mistakes.ts";
import { filled, patched } from "../patch.ts";
import type { ShortBlock } from "./kind.ts";
import { checkedBlock, kindNamed, kindOf } from "./kinds.ts";
import { other } from "./plain.ts";
import { expandCode, shrinkCode } from "./user-code.ts";

export interface BlockIdentity {
  id: string;
  name: string;
}

/** The name that the editor gives a block that nobody has named, such as `filter_2`. */
export function automaticName(short: ShortBlock, number: number): string {
  const kind = kindNamed(short.type);
  return `${identifier(kind.stem?.(short) ?? kind.nodeType)}_${number}`;
}

/** The number in a name that the editor would have made up. */
function automaticNumber(short: ShortBlock, name: string): number | undefined {
  const number = Number(/_(\d{1,9})$/.exec(name)?.[1]);
  return identifier(name) === automaticName(short, number) ? number : undefined;
}

/** Empty for a block with no label of its own. */
export function defaultLabel(short: ShortBlock, name: string): string {
  const isUnnamed = short.type === "start" || short.type === "end" || automaticNumber(short, name) !== undefined;
  return isUnnamed ? "" : name.replaceAll("_", " ");
}

export function expandBlock(short: ShortBlock, { id, name }: BlockIdentity, editor: Editor): Block {
  const kind = kindNamed(short.type);
  const { advanced, ...own } = kind.expand(short, editor);
  const { label = defaultLabel(short, name), description, note, scope, code } = short;
  const type = kind.nodeType;
  const isEdgeOfCanvas = type === "start" || type === "end";
  const node = {
    data: {
      advanced: {
        ...(label !== "" && { customName: label, customNameId: 0 }),
        ...filled({ description, note, scope }),
        join: [],
        ...(advanced as JsonObject),
      },
      ...(!isEdgeOfCanvas && { functionId: automaticNumber(short, name) ?? Number(id) }),
      functionName: name,
      id,
      type,
      ...own,
    },
    errors: {},
    id,
    type,
    ...filled({
      userCode: code ? expandCode(code) : type === "code" ? DEFAULT_USER_CODE : undefined,
      customCode: short.function_code,
      joinCustomCode: short.join_code,
    }),
    ...(editor.stores("warnings") && { warnings: {} }),
    x: 0,
    y: 0,
  };
  return patched(node, short.extra) as Block;
}

/** Says as much as the short form can. `keyOrder` is the order of the block's parameters in the saved Python. */
export function shrinkBlock(block: Block, editor: Editor, keyOrder?: readonly string[]): ShortBlock {
  const inSavedOrder = <Value>(table: Record<string, Value>) =>
    Object.fromEntries(orderKeys(Object.keys(table), keyOrder).map((key) => [key, table[key] as Value]));
  const kind = kindOf(block);
  const own = { type: kind.name, ...kind.shrink(block.data, inSavedOrder) };
  return withCommonFields(block, isSound(own, editor) ? own : { type: other.name });
}

function isSound(short: ShortBlock, editor: Editor): boolean {
  try {
    kindNamed(short.type).expand(checkedBlock(short), editor);
    return true;
  } catch (error) {
    if (error instanceof Mistakes) return false;
    throw error;
  }
}

function withCommonFields({ data, userCode, customCode, joinCustomCode }: Block, own: ShortBlock): ShortBlock {
  const { customName, description, note, scope } = data.advanced ?? {};
  const label = typeof customName === "string" ? customName : "";
  const texts = (fields: JsonObject) =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value && typeof value === "string"));
  return {
    ...{ type: own.type },
    ...(label !== defaultLabel(own, data.functionName) && { label }),
    ...texts({ description, note }),
    ...own,
    ...((scope === "all" || scope === "new") && { scope }),
    ...texts({ code: shrinkCode(userCode), function_code: customCode, join_code: joinCustomCode }),
  };
}

export function orderedKeysOf(short: ShortBlock): string[] {
  return kindNamed(short.type).orderedKeys?.(short) ?? [];
}
