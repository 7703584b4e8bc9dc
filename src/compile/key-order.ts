// The graph does not record the order in which the editor held a block's parameters, but its saved Python does.

import { splitAtFunctions } from "../languages/python/outline.ts";
import { callsCustomFunction, functionName, identifier, isAction } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** For each block id, the keys of its dictionary in their saved order. */
export type KeyOrder = ReadonlyMap<string, readonly string[]>;

/** Saved keys keep their order. The rest follow as Postgres `jsonb` holds them: shortest first, then alphabetical. */
export function orderKeys(keys: string[], saved: readonly string[] = []): string[] {
  if (keys.length < 2) return keys;
  if (keys.length < 32 && saved.length === keys.length && keys.every((key) => saved.includes(key))) return [...saved];
  const places = new Map(saved.map((key, at) => [key, at]));
  // A child playbook's inputs are saved under their Python names.
  const place = (key: string) => places.get(key) ?? places.get(identifier(key)) ?? saved.length;
  return keys.sort((a, b) => place(a) - place(b) || a.length - b.length || (a < b ? -1 : 1));
}

const DICTIONARY = /(?:\.append\(|inputs = )\{\n((?: {8}.*\n)*)/;
const ENTRY = /^ +["'](.*?)["']: /gm;
const API_CALL = /^ {4}phantom\.(\w+)\(/gm;

export function savedKeyOrder(playbook: Playbook, python: string): KeyOrder {
  const blocks = new Map(Object.values(playbook.coa.data.nodes).map((block) => [functionName(block), block]));
  const order = new Map<string, string[]>();
  for (const { name, text } of splitAtFunctions(python, (name) => blocks.has(name))) {
    const block = blocks.get(name);
    if (block) order.set(block.id, keysIn(text, block));
  }
  return order;
}

function matches(text: string, pattern: RegExp): string[] {
  const found: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) found.push(match[1] as string);
  return found;
}

function keysIn(text: string, block: Block): string[] {
  if (isAction(block) || block.type === "playbook" || callsCustomFunction(block)) {
    return matches(DICTIONARY.exec(text)?.[1] ?? "", ENTRY);
  }
  return block.type === "utility" ? matches(text.slice(text.lastIndexOf("Custom Code End") + 1), API_CALL) : [];
}

/** The order of a custom function's form, which a block has until the playbook is next reloaded. */
export function formKeyOrder(block: Block): string[] | undefined {
  if (block.type !== "utility" || !callsCustomFunction(block)) return undefined;
  return block.data.utilities?.[block.data.customFunction?.name ?? ""]?.fields?.map(({ name }) => name);
}
