import { wordAsMeant } from "../../platform/as-meant.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { BLOCK_TYPES, type BlockType, isKnownType } from "../../playbook/block-types/index.ts";
import { callsCustomFunction } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { type Feature, firstWith } from "../../playbook/versions/features.ts";
import { checked, mistake, unknownName } from "../mistakes.ts";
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

const KINDS_BY_TYPE: Record<BlockType, [Kind, ...Kind[]]> = {
  action: [action],
  filter: [filter],
  decision: [decision],
  format: [format],
  code: [code],
  utility: [api, customFunction],
  playbook: [playbook],
  prompt: [prompt],
  enterpriseSecurity: [enterpriseSecurity],
  missionControl: [missionControl],
  start: [start],
  end: [end],
};

export const KINDS = [...Object.values(KINDS_BY_TYPE).flat(), other];
/** The kinds that a person adds to a canvas. */
export const WORKING_KINDS = KINDS.filter((kind) => ![start, end, other].includes(kind));

/** A block, or a patch for one, with its type in the capitals that we use. */
export function withTypeAsMeant(given: JsonObject): JsonObject {
  const names = KINDS.map(({ name }) => name);
  return typeof given.type === "string" ? { ...given, type: wordAsMeant(given.type, names) } : given;
}

export function kindNamed(name: unknown): Kind {
  const kind = KINDS.find((candidate) => candidate.name === name);
  if (kind) return kind;
  const valid = WORKING_KINDS.map((candidate) => candidate.name);
  if (name === undefined) throw mistake(`A block needs a type: ${valid.join(", ")}.`);
  if (name === "utility") throw mistake("A utility's type is api for platform calls, or custom_function.", "type");
  throw mistake(unknownName("block type", name, valid), "type");
}

export function kindOf(block: Block): Kind {
  if (callsCustomFunction(block)) return customFunction;
  return isKnownType(block.type) ? KINDS_BY_TYPE[block.type][0] : other;
}

export function checkedBlock(given: unknown): ShortBlock {
  if (!isObject(given)) throw mistake("A block is a mapping of fields, one of them its type.");
  return checked(kindNamed(withTypeAsMeant(given).type).schema, given) as ShortBlock;
}

/** Refuses what would be stored and have no effect, and what an older SOAR does not have. */
export function assertAvailable({ type, loop, code, wait }: ShortBlock, editor: Editor): void {
  if (code && !BLOCK_TYPES[kindNamed(type).nodeType].hasUserCode)
    throw mistake(
      `A ${type} has no place for custom code. Use a code block, or replace it all with function_code.`,
      "code",
    );
  if (loop && wait === false) throw mistake("Only a child playbook that is waited for can loop.", "loop");
  const needs: [used: unknown, Feature, field: string][] = [
    [loop, "loops", "loop"],
    [type === "enterpriseSecurity", "enterpriseSecurity", "type"],
    [type === "missionControl", "missionControl", "type"],
  ];
  for (const [used, feature, field] of needs)
    if (used && !editor.stores(feature)) throw mistake(`This needs SOAR ${firstWith(feature)} or later.`, field);
}
