// From short forms to an envelope that the editor takes.

import type { JsonObject } from "../../platform/json.ts";
import { isObject } from "../../platform/json.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Playbook } from "../../playbook/schema.ts";
import type { Release } from "../../playbook/versions/releases.ts";
import { edgeBetween } from "../../refactor/rename.ts";
import { automaticName } from "../blocks/block.ts";
import type { Branch } from "../blocks/branching.ts";
import { checkedBlock } from "../blocks/kinds.ts";
import { type Draft, START } from "../draft.ts";
import { namesFrom } from "../edits/add.ts";
import { Mistakes, mapAll, mistake, within } from "../mistakes.ts";
import { buildPlaybook } from "../spec/build.ts";
import { selectionOf } from "./copy.ts";
import type { Envelope } from "./envelope.ts";

/** Takes one block, which may have a `name`, or several by name. Gives a playbook of just these, with a Start and an End. */
export function draftOfBlocks(given: unknown, release: Release): Draft {
  if (!isObject(given) || Object.keys(given).length === 0)
    throw mistake("Give one block as {type, name, ...}, or several as {NAME: {type, ...}}.");
  const isOne = !Object.values(given).every(isObject);
  const entries = isOne ? [oneBlock(given)] : Object.entries(given);
  const blocks = mapAll(
    entries,
    ([name, block]) => [name, within(isOne ? [] : [name], () => pasteable(block))] as const,
  );
  const type = blocks.some(([, block]) => block.type === "enterpriseSecurity") ? "es" : "automation";
  try {
    return buildPlaybook({ type, blocks: Object.fromEntries(blocks) }, release);
  } catch (error) {
    if (!(error instanceof Mistakes)) throw error;
    throw new Mistakes(error.list.map((found) => ({ ...found, path: found.path.slice(isOne ? 2 : 1) })));
  }
}

/** `whole` has Start lead to the first blocks, for checking. */
export function envelopeOf({ playbook: whole }: Draft): { envelope: Envelope; whole: Playbook } {
  const graph = new Graph(whole);
  const chosen = graph.blocks.filter((block) => block.type !== "start" && block.type !== "end");
  const start = graph.named(START);
  const envelope = selectionOf(whole, chosen);
  for (const block of chosen) {
    if (start && graph.edgesInto(block).length === 0) whole.coa.data.edges?.push(edgeBetween(start.id, block.id));
  }
  return { envelope, whole };
}

function oneBlock({ name: given, ...block }: JsonObject): [name: string, block: JsonObject] {
  const short = checkedBlock(block);
  const { name, label } = namesFrom(String(given ?? automaticName(short, 1)));
  return [name, { ...block, label: short.label ?? label }];
}

/** The editor drops a pasted decision that has no else. */
function pasteable(given: unknown): JsonObject {
  const short = checkedBlock(given);
  const branches = short.branches as Branch[];
  const lacksElse = short.type === "decision" && !branches.some((branch) => branch.else);
  return lacksElse ? { ...short, branches: [...branches, { else: true }] } : short;
}
