// The settings of a graph that name an asset, child, custom function, list or label.
import type { Kind } from "../analysis/mentions.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { blocksOf, calleeOf, conditionsOf, isAction } from "../playbook/blocks.ts";
import { parseDatapath, withPath } from "../playbook/datapath.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** Gives the new name, or the same one. A child or function is given and returned as `repository/name`. */
export type NameChange = (kind: Kind, name: string) => string;

/** Changes the playbook in place. */
export function renameInSettings(playbook: Playbook, change: NameChange): void {
  playbook.labels &&= renamedEach(playbook.labels, "labels", change);
  for (const block of blocksOf(playbook)) renameInBlock(block, change);
}

/** What a block's settings name. */
export function namedBy(block: Block): [Kind, string][] {
  const names: [Kind, string][] = [];
  renameInBlock(block, (kind, name) => {
    names.push([kind, name]);
    return name;
  });
  if (isAction(block) && block.data.action) names.push(["actions", block.data.action]);
  if (isAction(block) && block.data.connector) names.push(["apps", block.data.connector]);
  return names;
}

/** With no prefix, a call means the caller's own repository. */
export function splitReference(reference: string): { repository?: string; name: string } {
  const [, repository, name = reference] = /^([^/]+)\/(.+)$/s.exec(reference) ?? [];
  return { repository, name };
}

/** A list that already holds the new name does not get it twice. */
export function renamedEach<Item>(names: Item[], kind: Kind, change: NameChange): Item[] {
  return names.flatMap((name) => {
    const now = (name && typeof name === "string" ? change(kind, name) : name) as Item;
    return now !== name && names.includes(now) && change(kind, now as string) === now ? [] : [now];
  });
}

export function renameKey(table: JsonObject | null | undefined, old: string, now: string): void {
  if (!table || old === now || !Object.hasOwn(table, old)) return;
  table[now] = table[old];
  delete table[old];
}

export function withListName(text: string, change: NameChange): string {
  const datapath = text.startsWith("custom_list:") ? parseDatapath(text) : undefined;
  return datapath ? withPath(datapath, change("lists", datapath.path)) : text;
}

/** For a comparison of a decision, filter or loop. */
export function renameInComparison(comparison: JsonObject, operator: unknown, change: NameChange): void {
  for (const [side, other] of [
    ["param", "value"],
    ["value", "param"],
  ] as const) {
    const text = comparison[side];
    if (typeof text !== "string" || text === "") continue;
    const isLabel = comparison[other] === "container:label" && (operator === "==" || operator === "!=");
    comparison[side] = isLabel && !parseDatapath(text) ? change("labels", text) : withListName(text, change);
  }
}

function renameInBlock(block: Block, change: NameChange): void {
  const callee = calleeOf(block);
  if (isAction(block)) {
    block.data.connectorConfigs &&= renamedEach(block.data.connectorConfigs, "assets", change);
  } else if (block.type === "playbook" && callee) {
    const now = change("playbooks", callee);
    const { repository, name } = splitReference(now);
    if (now !== callee) Object.assign(block.data, { playbookRepoName: repository, playbookName: name });
  } else if (block.type === "utility" && callee) {
    const now = change("functions", callee);
    if (now !== callee) callAnother(block.data, now);
  } else if (block.type === "utility") {
    for (const [api, values] of Object.entries(block.data.values ?? {})) {
      const [key, kind] = api === "set_label" ? (["label", "labels"] as const) : (["list_name", "lists"] as const);
      const name = values?.[key];
      if (values && name && typeof name === "string" && !parseDatapath(name)) values[key] = change(kind, name);
    }
  }
  for (const { comparisons } of [...conditionsOf(block), ...(block.data.loop?.conditions ?? [])])
    for (const comparison of comparisons ?? []) renameInComparison(comparison, comparison.op, change);
}

/** The block keeps the function's form and values under the function's name. */
function callAnother({ customFunction, utilities, values }: Block<"utility">["data"], reference: string): void {
  const { repository, name } = splitReference(reference);
  const old = customFunction?.name ?? "";
  Object.assign(customFunction ?? {}, { repoName: repository, name });
  if (name === old) return;
  const form: unknown = utilities?.[old];
  if (isObject(form)) for (const field of ["name", "label"]) if (form[field] === old) form[field] = name;
  renameKey(utilities, old, name);
  renameKey(values, old, name);
}
