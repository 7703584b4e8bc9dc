// Gives every block one id and one name in all three versions, so that the rest of the merge can compare by id.
import { blocksOf, identifier } from "../../playbook/blocks.ts";
import { essenceOfBlock } from "../../playbook/field-classes.ts";
import { Graph } from "../../playbook/graph.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Block, Playbook } from "../../playbook/schema.ts";
import { followRenamesInCode } from "../../refactor/rename-in-code.ts";
import { type BlockIdentity, freshIds, matchBlocks, relabelled } from "../match.ts";
import { quoted } from "../wording.ts";
import { type ConflictResolver, eachOf, SIDES, type Side, type Three } from "./conflict.ts";
import { undisputed } from "./sequences.ts";

/** One block, as each version has it. */
interface MatchedBlock extends BlockIdentity {
  blocks: Partial<Three<Block>>;
  /** Set where the name on the canvas must follow a name that the merge chose. */
  label?: Pick<NonNullable<Block["data"]["advanced"]>, "customName">;
}

export interface Aligned {
  playbooks: Three<Playbook>;
  /** For each version, from its own ids. */
  identities: Three<Map<string, BlockIdentity>>;
  /** What was done to keep two blocks of one name. */
  remarks: string[];
}

export function align(originals: Three<Playbook>, resolver: ConflictResolver): Aligned {
  const matched = matchAll(originals, resolver);
  separateIds(matched, freshIds(...Object.values(originals)));
  const remarks = separateNames(matched);
  const identities = eachOf(originals, (_, version) => {
    return new Map(matched.flatMap((match) => (match.blocks[version] ? [[match.blocks[version].id, match]] : [])));
  });
  const playbooks = eachOf(originals, (original, version) => {
    const playbook = relabelled(original, identities[version]);
    followRenamesInCode(original, playbook, { newIdOf: (id) => identities[version].get(id)?.id ?? id });
    for (const { id, label } of identities[version].values()) {
      const data = playbook.coa.data.nodes[id]?.data;
      if (data && label) data.advanced = { ...data.advanced, ...label };
    }
    return playbook;
  });
  return { playbooks, identities, remarks };
}

/** In the order of their claim to an id or name: kept by both, added by us, added by them, removed. */
function matchAll(playbooks: Three<Playbook>, resolver: ConflictResolver): MatchedBlock[] {
  const matches = {
    ours: matchBlocks(playbooks.base, playbooks.ours),
    theirs: matchBlocks(playbooks.base, playbooks.theirs),
  };
  const inherited = blocksOf(playbooks.base).map((base) =>
    inheritedBlock(base, matches.ours.get(base), matches.theirs.get(base), resolver),
  );
  const added = new Map<string, MatchedBlock>();
  for (const side of SIDES) {
    const [graph, old] = [new Graph(playbooks[side]), new Set(matches[side].values())];
    for (const block of graph.blocks.filter((block) => !old.has(block))) {
      // The same new block in the same place, as after a cherry-pick, is one block.
      const before = graph.predecessors(block).map(({ data }) => data.functionName);
      const likeness = soarJson([essenceOfBlock(playbooks[side], block), before.sort()]);
      const key = added.get(likeness)?.blocks[side] ? `${side} ${block.id}` : likeness;
      const match = added.get(key) ?? { id: block.id, name: block.data.functionName, blocks: {} };
      match.blocks[side] = block;
      added.set(key, match);
    }
  }
  const isKept = ({ blocks }: MatchedBlock) => blocks.ours && blocks.theirs;
  return [...inherited.filter(isKept), ...added.values(), ...inherited.filter((match) => !isKept(match))];
}

function inheritedBlock(
  base: Block,
  ours: Block | undefined,
  theirs: Block | undefined,
  resolver: ConflictResolver,
): MatchedBlock {
  const versions = { base, ours: ours ?? base, theirs: theirs ?? base };
  const names = eachOf(versions, ({ data }) => data.functionName);
  const agreed = undisputed(names);
  const message = `ours renamed it to ${quoted(names.ours)}, theirs to ${quoted(names.theirs)}`;
  const namer: Side = agreed ?? resolver.decide(base, ["name"], message);
  return {
    blocks: { base, ours, theirs },
    id: versions[undisputed(eachOf(versions, ({ id }) => id)) ?? "ours"].id,
    name: names[namer],
    label: agreed ? undefined : { customName: versions[namer].data.advanced?.customName },
  };
}

/** If one of their new blocks needs a new id, all get one, so that they keep their order in the Python. */
function separateIds(matched: MatchedBlock[], freshId: () => string): void {
  const isTheirs = ({ blocks }: MatchedBlock) => !blocks.base && !blocks.ours;
  const ourIds = new Set(
    matched.filter(({ blocks }) => blocks.ours && (blocks.theirs || !blocks.base)).map(({ id }) => id),
  );
  const theirsCollide = matched.some((match) => isTheirs(match) && ourIds.has(match.id));
  const taken = new Set<string>();
  for (const match of matched) {
    if (taken.has(match.id) || (theirsCollide && isTheirs(match))) match.id = freshId();
    taken.add(match.id);
  }
}

function separateNames(matched: MatchedBlock[]): string[] {
  const wanted = new Set(matched.map(({ name }) => identifier(name)));
  const holders = new Map<string, MatchedBlock>();
  return matched.flatMap((match) => {
    const { name, blocks } = match;
    const holder = holders.get(identifier(name));
    if (!holder) holders.set(identifier(name), match);
    const alreadyShared = (version: keyof Three<Block>) =>
      blocks[version]?.data.functionName === name && holder?.blocks[version]?.data.functionName === holder?.name;
    if (!holder || SIDES.some(alreadyShared)) return [];

    const customName = (blocks.theirs ?? blocks.ours)?.data.advanced?.customName;
    const stem = customName ? name : name.replace(/_\d+$/, "");
    let number = 2;
    while (wanted.has(identifier(`${stem}_${number}`))) number += 1;
    match.name = `${stem}_${number}`;
    wanted.add(identifier(match.name));
    if (customName) match.label = { customName: `${customName} ${number}` };
    const isRemoved = blocks.base && !(blocks.ours && blocks.theirs);
    return isRemoved ? [] : `both sides have a different block named ${quoted(name)}; one is now ${quoted(match.name)}`;
  });
}
