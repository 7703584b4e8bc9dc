// Every place in a playbook that can hold a datapath.
import { callsCustomFunction, filledComparisons, isAction, isInlineTemplate, isUnary } from "./blocks.ts";
import { type Datapath, parseDatapath } from "./datapath.ts";
import type { JsonPath } from "./json.ts";
import type { Block, Condition, Playbook } from "./schema.ts";

/** A text field that holds a datapath or a literal. */
export interface Slot {
  /** From the root of the document. */
  path: JsonPath;
  value: string;
  use: "parameter" | "template" | "condition" | "loop" | "code-input" | "child-input" | "output";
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
  const data = blockPath(block, "data");
  const add = (value: unknown, path: JsonPath, use: Slot["use"], field?: string) => {
    if (typeof value === "string") slots.push({ path, value, use, field });
    else if (Array.isArray(value)) for (const [at, item] of value.entries()) add(item, [...path, at], use, field);
    else if (typeof value === "object" && value !== null)
      for (const [key, item] of Object.entries(value)) add(item, [...path, key], use, field);
  };
  const addConditions = (conditions: Condition[] | null | undefined, path: JsonPath, use: Slot["use"]) => {
    for (const [index, condition] of (conditions ?? []).entries()) {
      const filled = condition.type === "else" ? [] : filledComparisons(condition);
      for (const [at, comparison] of (condition.comparisons ?? []).entries()) {
        if (!filled.includes(comparison)) continue;
        add(comparison.param, [...path, index, "comparisons", at, "param"], use);
        if (!isUnary(comparison.op)) add(comparison.value, [...path, index, "comparisons", at, "value"], use);
      }
    }
  };

  if (isAction(block)) {
    for (const [key, value] of Object.entries(block.data.parameters ?? {})) {
      if (isInlineTemplate(value)) add(value.parameters, [...data, "parameters", key, "parameters"], "template", key);
      else add(value, [...data, "parameters", key], "parameter", key);
    }
  } else if (block.type === "utility") {
    for (const [call, values] of Object.entries(block.data.values ?? {})) {
      // The editor keeps the values of a custom function that was chosen earlier.
      if (callsCustomFunction(block) && call !== block.data.customFunction?.name) continue;
      for (const [key, value] of Object.entries(values ?? {}))
        if (key !== "_internal") add(value, [...data, "values", call, key], "parameter", key);
    }
  } else if (block.type === "format" || block.type === "prompt") {
    add(block.data.parameters, [...data, "parameters"], "template");
  } else if (block.type === "filter" || block.type === "decision") {
    addConditions(block.data.conditions, [...data, "conditions"], "condition");
  } else if (block.type === "code") {
    add(block.data.inputParameters, [...data, "inputParameters"], "code-input");
  } else if (block.type === "playbook") {
    for (const [key, { datapaths }] of Object.entries(block.data.inputs ?? {}))
      add(datapaths, [...data, "inputs", key, "datapaths"], "child-input", key);
  } else if (block.type === "end") {
    for (const [at, { name, datapaths }] of (playbook.coa.output_spec ?? []).entries())
      add(datapaths, ["coa", "output_spec", at, "datapaths"], "output", name);
  }
  const { loop } = block.data;
  if (loop?.enabled && loop.exitConditionEnabled)
    addConditions(loop.conditions, [...data, "loop", "conditions"], "loop");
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

/** The blocks that a datapath names: its filter, then its producer. */
export function blocksNamedBy({ filter, block }: Datapath): string[] {
  return [filter?.block, block].filter((name) => name !== undefined);
}
