import { isObject, type JsonObject, valueAt } from "../platform/json.ts";
import { LIMITS } from "../platform/limits.ts";
import { descriptorOf, isKnownType } from "./block-types/index.ts";
import type { Check, Fault } from "./checks.ts";
import { UNREAD } from "./json.ts";
import { type Block, DOCUMENT, NODE, type Playbook } from "./schema.ts";

/** The first place where a document is not a playbook that the rest of soarctl can rely on. */
export function shapeFault(document: unknown): Fault | undefined {
  const outer = DOCUMENT(document);
  if (outer) return outer;
  const nodes = Object.entries((document as Playbook).coa.data.nodes);
  const path = ["coa", "data", "nodes"];
  if (nodes.length > LIMITS.blocks) return { path, expected: `no more than the limit of ${LIMITS.blocks} blocks` };
  for (const [key, { id, type, data }] of nodes) {
    if (id !== key) return { path: [...path, key, "id"], expected: `"${key}", the key that the block is stored under` };
    const fault = descriptorOf({ type, data }).shape(data);
    if (fault) return { ...fault, path: [...path, key, "data", ...fault.path] };
  }
  return undefined;
}

/** Moves aside the fields of blocks that have a shape which we do not know, so that nothing else meets them. */
export function setOddFieldsAside(document: unknown): void {
  const nodes = valueAt(document, "coa.data.nodes");
  for (const node of Object.values(isObject(nodes) ? nodes : {}).filter(isObject)) {
    setAside(node, NODE, ["id", "type", "data"]);
    if (isObject(node.data))
      setAside(node.data, descriptorOf({ type: String(node.type), data: node.data }).shape, ["functionName"]);
  }
}

function setAside(holder: JsonObject, check: Check<unknown>, needed: string[]): void {
  for (
    let key = check(holder)?.path[0];
    typeof key === "string" && !needed.includes(key);
    key = check(holder)?.path[0]
  ) {
    holder[UNREAD] = { ...(holder[UNREAD] as object), [key]: holder[key] };
    delete holder[key];
  }
}

/** Without its position, on which no code depends. */
export function unreadFieldsOf(block: Block): string[] {
  const fields = [block, block.data].flatMap((holder) => Object.keys((holder as JsonObject)[UNREAD] ?? {}));
  return fields.filter((field) => field !== "x" && field !== "y");
}

/** Whether we know the block's type, and could read all its fields. */
export function isUnderstood(block: Block): boolean {
  return isKnownType(block.type) && (!(UNREAD in block || UNREAD in block.data) || unreadFieldsOf(block).length === 0);
}
