import { callsCustomFunction } from "../../playbook/blocks.ts";
import { isObject } from "../../playbook/checks.ts";
import type { Block } from "../../playbook/schema.ts";
import { checked, mistake, unknownName } from "../mistakes.ts";
import { type Editor, type Feature, firstWith } from "../releases.ts";
import { action, enterpriseSecurity, missionControl } from "./action.ts";
import { api } from "./api.ts";
import { decision, filter } from "./branching.ts";
import { code } from "./code.ts";
import { customFunction } from "./custom-function.ts";
import { format } from "./format.ts";
import type { Kind, ShortBlock } from "./kind.ts";
import { end, other, start } from "./plain.ts";
import { playbook } from "./playbook.ts";
import { prompt } from "./prompt.ts";

/** The kinds that a person adds to a canvas. */
export const WORKING_KINDS = [
  action,
  filter,
  decision,
  format,
  code,
  api,
  customFunction,
  playbook,
  prompt,
  enterpriseSecurity,
  missionControl,
];
export const KINDS = [...WORKING_KINDS, start, end, other];

export function kindNamed(name: unknown): Kind {
  const kind = KINDS.find((candidate) => candidate.name === name);
  if (kind) return kind;
  const valid = WORKING_KINDS.map((candidate) => candidate.name);
  if (name === undefined) throw mistake(`A block needs a type: ${valid.join(", ")}.`);
  throw mistake(unknownName("block type", name, valid), "type");
}

export function kindOf(block: Block): Kind {
  if (callsCustomFunction(block)) return customFunction;
  return KINDS.find(({ nodeType }) => nodeType === block.type) ?? other;
}

export function checkedBlock(given: unknown): ShortBlock {
  if (!isObject(given)) throw mistake("A block is a mapping of fields, one of them its type.");
  return checked(kindNamed(given.type).schema, given) as ShortBlock;
}

/** Refuses what an older SOAR does not have. */
export function assertAvailable({ type, loop }: ShortBlock, editor: Editor): void {
  const needs: [used: unknown, Feature, field: string][] = [
    [loop, "loops", "loop"],
    [type === "enterpriseSecurity", "enterpriseSecurity", "type"],
    [type === "missionControl", "missionControl", "type"],
  ];
  for (const [used, feature, field] of needs)
    if (used && !editor.stores(feature)) throw mistake(`This needs SOAR ${firstWith(feature)} or later.`, field);
}
