// Every place in a playbook that can hold a datapath.
import { type SlotUse, type SlotVisitor, visitConditions } from "./block-types/descriptor.ts";
import { descriptorOf } from "./block-types/index.ts";
import { type Datapath, parseDatapath } from "./datapath.ts";
import type { JsonPath } from "./json.ts";
import type { Block, Playbook } from "./schema.ts";

/** A text field that holds a datapath or a literal. */
export interface Slot {
  /** From the root of the document. */
  path: JsonPath;
  value: string;
  use: SlotUse;
  /** The parameter, input or output that the value is for, where it has a name. */
  field?: string;
}

export type Reference = Slot & { datapath: Datapath };

export function blockPath(block: Block, ...rest: JsonPath): JsonPath {
  return ["coa", "data", "nodes", block.id, ...rest];
}

/** The slots that the block's code uses. The playbook's outputs belong to End. */
export function slotsOf(playbook: Playbook, block: Block): Slot[] {
  const slots: Slot[] = [];
  const add = (value: unknown, path: JsonPath, use: SlotUse, field?: string) => {
    if (typeof value === "string") slots.push({ path, value, use, field });
    else if (Array.isArray(value)) for (const [at, item] of value.entries()) add(item, [...path, at], use, field);
    else if (typeof value === "object" && value !== null)
      for (const [key, item] of Object.entries(value)) add(item, [...path, key], use, field);
  };
  const visit: SlotVisitor = (value, path, use, field) => add(value, blockPath(block, "data", ...path), use, field);

  descriptorOf(block).visitSlots?.(block.data, visit);
  for (const [at, { name, datapaths }] of ((block.type === "end" && playbook.coa.output_spec) || []).entries())
    add(datapaths, ["coa", "output_spec", at, "datapaths"], "output", name);
  const { loop } = block.data;
  if (loop?.enabled && loop.exitConditionEnabled)
    visitConditions(loop.conditions, ["loop", "conditions"], "loop", visit);
  return slots;
}

export function referencesOf(playbook: Playbook, block: Block): Reference[] {
  const references: Reference[] = [];
  for (const slot of slotsOf(playbook, block)) {
    const datapath = parseDatapath(slot.value);
    if (datapath) references.push({ ...slot, datapath });
  }
  return references;
}
