import { record } from "../checks.ts";
import { ACTION_TYPES } from "./action.ts";
import { decision, filter } from "./branching.ts";
import { code } from "./code.ts";
import { common } from "./common.ts";
import type { BlockDescriptor } from "./descriptor.ts";
import { format } from "./format.ts";
import { playbook } from "./playbook.ts";
import { prompt } from "./prompt.ts";
import { end, start } from "./start-end.ts";
import { utility } from "./utility.ts";

/** A type that is added here stops the build until each layer's table has a row for it. */
export const BLOCK_TYPES = { start, end, ...ACTION_TYPES, filter, decision, code, format, utility, playbook, prompt };

export type BlockType = keyof typeof BLOCK_TYPES;

const DESCRIPTORS = new Map<string, unknown>(Object.entries(BLOCK_TYPES));

/** Stands for the types that a newer SOAR may have. */
const UNKNOWN: BlockDescriptor<unknown> = {
  shape: record(common),
  hasUserCode: false,
  noun: () => "a block of an unknown type",
  callsBack: () => false,
  publishes: () => [],
};

export function isKnownType(type: string): type is BlockType {
  return DESCRIPTORS.has(type);
}

export function descriptorOf<Data>({ type }: { type: string; data: Data }): BlockDescriptor<Data> {
  return (DESCRIPTORS.get(type) ?? UNKNOWN) as BlockDescriptor<Data>;
}
