// Facts about single blocks that the compiler, the linter and the views share.
import { ACTION_TYPES } from "./block-types/action.ts";
import { descriptorOf } from "./block-types/index.ts";
import type { Condition } from "./conditions.ts";
import type { Datapath, DatapathKind } from "./datapath.ts";
import type { ActionBlock, Block, Playbook } from "./schema.ts";

/** The editor's way to make a Python name of any text. */
export function identifier(text: string): string {
  if (/^[a-z0-9_]*$/.test(text)) return text;
  return text
    .toLowerCase()
    .replace(/['"]/g, "")
    .replace(/[^a-z0-9_]/g, "_");
}

/** The name of the block's `def`. */
export function functionName(block: Block): string {
  return identifier(block.data.functionName);
}

export function blocksOf(playbook: Playbook): Block[] {
  return Object.values(playbook.coa.data.nodes);
}

export function isAction(block: Block): block is ActionBlock {
  return Object.hasOwn(ACTION_TYPES, block.type);
}

export function isBranching(block: Block | undefined): block is Block<"filter" | "decision"> {
  return block?.type === "filter" || block?.type === "decision";
}

/** The branches of a filter or decision. Other blocks have none. */
export function conditionsOf(block: Block | undefined): Condition[] {
  return (isBranching(block) && block.data.conditions) || [];
}

export function isAsynchronous(block: Block): boolean {
  return descriptorOf(block).callsBack(block.data);
}

export function callsCustomFunction(block: Block): boolean {
  return block.type === "utility" && isAsynchronous(block);
}

export function isLooping(block: Block): boolean {
  return block.data.loop?.enabled === true && isAsynchronous(block);
}

export function kindsPublishedBy(block: Block): DatapathKind[] {
  return descriptorOf(block).publishes(block.data);
}

export function requiredParameters(block: ActionBlock): string[] {
  return (block.data.requiredParameters ?? []).map((entry) => (typeof entry === "string" ? entry : entry.field));
}

/** `repo/name` of the custom function or child playbook that a block calls, if it calls one. */
export function calleeOf(block: Block): string | undefined {
  const callee = descriptorOf(block).callee?.(block.data);
  return callee && `${callee.repository}/${callee.name}`;
}

/** A datapath may spell a block as its label does. The editor's code uses the block's Python name. */
export function withPythonNames(datapath: Datapath): Datapath {
  const { block, filter } = datapath;
  return {
    ...datapath,
    block: block && identifier(block),
    filter: filter && { ...filter, block: identifier(filter.block) },
  };
}

/** The blocks that send out a prompt for an external approver. No edge leads to them. */
export function dispatchersOf(block: Block): string[] {
  return block.type === "prompt" && block.data.hasExternalApprover
    ? (block.data.nestedNodeChildren ?? []).map(String)
    : [];
}
