// Which block of one version is which block of another. Ids are the weakest evidence, since the editor reuses them.
import { blocksOf, calleeOf, isAction } from "../playbook/blocks.ts";
import { describeBlock } from "../playbook/describe.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { renameBlocks, renumberBlocks } from "../refactor/rename.ts";

const nameOf = (block: Block) => block.data.functionName;
export const placeOf = ({ x, y }: Block) => `${Math.round(x ?? 0)},${Math.round(y ?? 0)}`;
export const jobOf = (block: Block) => (isAction(block) ? block.data.action : calleeOf(block));
const contentOf = (block: Block) => `${describeBlock(block)}\0${block.userCode ?? ""}`;

/** From the surest to the loosest. Each pairs up only blocks of one type that it tells apart from all the others. */
const LIKENESSES: ((block: Block) => string)[] = [
  nameOf,
  (block) => `${nameOf(block)}\0${placeOf(block)}`,
  (block) => `${nameOf(block)}\0${block.id}`,
  (block) => `${block.id}\0${contentOf(block)}`,
  contentOf,
  (block) => `${block.id}\0${jobOf(block)}`,
  (block) => `${placeOf(block)}\0${jobOf(block)}`,
];

/** From each block of `before` that survives to what it became. */
export function matchBlocks(before: Playbook, after: Playbook): Map<Block, Block> {
  const matches = new Map<Block, Block>();
  const [earlier, later] = [new Set(blocksOf(before)), new Set(blocksOf(after))];
  for (const likeness of LIKENESSES) {
    if (earlier.size === 0 || later.size === 0) break;
    const candidates = byKey(later, likeness);
    for (const [key, block] of byKey(earlier, likeness)) {
      const match = candidates.get(key);
      if (!block || !match) continue;
      matches.set(block, match);
      earlier.delete(block);
      later.delete(match);
    }
  }
  return matches;
}

function byKey(blocks: Set<Block>, likeness: (block: Block) => string): Map<string, Block | undefined> {
  const index = new Map<string, Block | undefined>();
  for (const block of blocks) {
    const key = `${block.type}\0${likeness(block)}`;
    index.set(key, index.has(key) ? undefined : block);
  }
  return index;
}

export interface BlockIdentity {
  id: string;
  name: string;
}

/** A copy in which blocks have other ids and names, with all that points at them following. `identities` is by present id. */
export function relabelled(playbook: Playbook, identities: ReadonlyMap<string, BlockIdentity>): Playbook {
  const copy = structuredClone(playbook);
  const [ids, names] = [new Map<string, string>(), new Map<string, string>()];
  for (const block of blocksOf(playbook)) {
    const { id = block.id, name = nameOf(block) } = identities.get(block.id) ?? {};
    if (id !== block.id) ids.set(block.id, id);
    if (name !== nameOf(block)) names.set(nameOf(block), name);
  }
  if (names.size > 0) renameBlocks(copy, names);
  // Where two blocks shared a name, only one of them may have been given the new one.
  for (const block of blocksOf(playbook))
    (copy.coa.data.nodes[block.id] as Block).data.functionName = identities.get(block.id)?.name ?? nameOf(block);
  if (ids.size > 0) renumberBlocks(copy, ids);
  return copy;
}

/** Gives ids above all that some playbooks use. */
export function freshIds(...playbooks: Playbook[]): () => string {
  let last = playbooks.flatMap(blocksOf).reduce((highest, { id }) => Math.max(highest, Number(id) || 0), 0);
  return () => String(++last);
}

/** The ids and names that blocks have in `after`, where they differ. A removed block makes way if its id is taken. */
export function laterIdentities(
  before: Playbook,
  after: Playbook,
  matches: Map<Block, Block>,
): Map<string, BlockIdentity> {
  const identities = new Map<string, BlockIdentity>();
  let freshId: (() => string) | undefined;
  for (const block of blocksOf(before)) {
    const match = matches.get(block);
    const name = (match ?? block).data.functionName;
    let { id } = match ?? block;
    if (!match && Object.hasOwn(after.coa.data.nodes, id)) {
      freshId ??= freshIds(before, after);
      id = freshId();
    }
    if (id !== block.id || name !== block.data.functionName) identities.set(block.id, { id, name });
  }
  return identities;
}
