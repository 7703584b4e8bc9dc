// Gives blocks new names or ids, and makes everything that points at them follow. Both change the playbook in place.

import { isObject } from "../platform/json.ts";
import { functionName, identifier } from "../playbook/blocks.ts";
import { renameInDatapath } from "../playbook/datapath.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** Free text that may look like a datapath without being one. */
const PROSE = new Set(["template", "message", "description", "note", "customName", "responses", "utilities"]);

/** `names` maps old function names to new ones, all at once, so two may swap. Labels and custom code are left alone. */
export function renameBlocks(playbook: Playbook, names: ReadonlyMap<string, string>): void {
  const blocks = Object.values(playbook.coa.data.nodes);
  // Datapaths spell a block as its `def` does, which may differ in case from its stored name.
  const followers = new Map(names);
  for (const block of blocks) {
    const name = names.get(block.data.functionName);
    if (name !== undefined) followers.set(functionName(block), identifier(name));
  }
  mapDatapaths(playbook, (text) => renameInDatapath(text, followers));
  for (const block of blocks) {
    const data: Record<string, unknown> = block.data;
    if (isObject(data.customDatapaths))
      data.customDatapaths = mapKeys(data.customDatapaths, (key) => followers.get(key) ?? key);
    block.data.functionName = names.get(block.data.functionName) ?? block.data.functionName;
    mapOptionalJoins(block, names);
  }
}

/** Passes every text that may be a datapath through `change`. */
export function mapDatapaths({ coa }: Playbook, change: (text: string) => string): void {
  for (const block of Object.values(coa.data.nodes)) {
    const data: Record<string, unknown> = block.data;
    for (const key of Object.keys(data)) if (!PROSE.has(key)) data[key] = follow(data[key], change);
  }
  if (coa.output_spec) coa.output_spec = follow(coa.output_spec, change);
}

/** `ids` maps old ids to new ones, all at once. */
export function renumberBlocks(playbook: Playbook, ids: ReadonlyMap<string, string>): void {
  const { data } = playbook.coa;
  const renumbered = (id: string) => ids.get(id) ?? id;
  data.nodes = mapKeys(data.nodes, renumbered);
  for (const block of Object.values(data.nodes)) {
    block.id = renumbered(block.id);
    if ("id" in block.data) block.data.id = block.id;
    mapOptionalJoins(block, ids);
    const data: Record<string, unknown> = block.data;
    if (Array.isArray(data.nestedNodeChildren)) data.nestedNodeChildren = data.nestedNodeChildren.map(renumbered);
    if (typeof data.nestedNodeParent === "string") data.nestedNodeParent = renumbered(data.nestedNodeParent);
  }
  for (const edge of data.edges ?? []) {
    if (!ids.has(edge.sourceNode) && !ids.has(edge.targetNode)) continue;
    Object.assign(edge, edgeBetween(renumbered(edge.sourceNode), renumbered(edge.targetNode)));
  }
}

/** The fields that the editor gives every edge. */
export function edgeBetween(source: string, target: string) {
  return {
    id: `port_${source}_to_port_${target}`,
    sourceNode: source,
    sourcePort: `${source}_out`,
    targetNode: target,
    targetPort: `${target}_in`,
  };
}

/** Also reaches datapaths that the editor only remembers, such as a switched-off loop's, and those used as keys. */
function follow<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => follow(item, change)) as Value;
  if (!isObject(value)) return value;
  const isProse = (key: string) => ("parameters" in value ? key === "template" : "join" in value && PROSE.has(key));
  const entries = Object.entries(value).map(([key, item]) => [change(key), isProse(key) ? item : follow(item, change)]);
  return Object.fromEntries(entries) as Value;
}

function mapKeys<Value>(table: Record<string, Value>, map: (key: string) => string): Record<string, Value> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [map(key), value]));
}

function mapOptionalJoins({ data: { advanced } }: Block, replacements: ReadonlyMap<string, string>): void {
  if (advanced?.notRequiredJoins)
    advanced.notRequiredJoins = advanced.notRequiredJoins.map((entry) => replacements.get(entry ?? "") ?? entry);
}
