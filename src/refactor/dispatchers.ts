// An external prompt and the blocks that send it point at each other by id, with no edge.
import { blocksOf, dispatchersOf } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

const fieldsOf = (block: Block): Record<string, unknown> => block.data;

export function setDispatchers(playbook: Playbook, prompt: Block, dispatchers: Block[]): void {
  for (const block of blocksOf(playbook)) {
    if (dispatchers.includes(block)) fieldsOf(block).nestedNodeParent = prompt.id;
    else if (fieldsOf(block).nestedNodeParent === prompt.id) delete fieldsOf(block).nestedNodeParent;
  }
  if (dispatchers.length > 0) fieldsOf(prompt).nestedNodeChildren = dispatchers.map(({ id }) => id);
  else delete fieldsOf(prompt).nestedNodeChildren;
}

/** Drops the links to blocks that are gone, since their ids may be given out again. */
export function dropLooseDispatchers(playbook: Playbook): void {
  const exists = (id: unknown) => Object.hasOwn(playbook.coa.data.nodes, String(id));
  for (const data of blocksOf(playbook).map(fieldsOf)) {
    if (Array.isArray(data.nestedNodeChildren)) data.nestedNodeChildren = data.nestedNodeChildren.filter(exists);
    if (data.nestedNodeParent && !exists(data.nestedNodeParent)) delete data.nestedNodeParent;
  }
}

/** The blocks, and those that send the prompts among them. */
export function withDispatchers({ coa: { data } }: Playbook, blocks: Block[]): Block[] {
  return [...new Set([...blocks, ...blocks.flatMap(dispatchersOf).flatMap((id) => data.nodes[id] ?? [])])];
}
