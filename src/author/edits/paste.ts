import { dispatchersOf, identifier } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block } from "../../playbook/schema.ts";
import { dialectOf, type Editor } from "../../playbook/versions/dialect.ts";
import { storedBy } from "../../playbook/versions/features.ts";
import { dropLooseDispatchers } from "../../refactor/dispatchers.ts";
import { renameBlocks, renumberBlocks } from "../../refactor/rename.ts";
import { followRenamesInCode } from "../../refactor/rename-in-code.ts";
import { expandBlock, shrinkBlock } from "../blocks/block.ts";
import { assertAvailable } from "../blocks/kinds.ts";
import { playbookIn } from "../clipboard/envelope.ts";
import { decodePayload } from "../clipboard/payload.ts";
import type { Draft } from "../draft.ts";
import { lanesOf } from "../flow.ts";
import { placeBelow } from "../layout.ts";
import { mistake } from "../mistakes.ts";
import { reapplied } from "../patch.ts";
import { anchorOf, freeName } from "./add.ts";
import type { EditOf } from "./schema.ts";
import { link } from "./wiring.ts";

export function paste(draft: Draft, edit: EditOf<"paste">): Block[] {
  const anchor = anchorOf(draft, edit);
  const clip = playbookIn(decodePayload(edit.payload, "payload"));
  const { data } = clip.coa;
  data.nodes = Object.fromEntries(
    Object.entries(data.nodes).filter(([, { type }]) => type !== "start" && type !== "end"),
  );
  data.edges = data.edges?.filter(({ sourceNode, targetNode }) => data.nodes[sourceNode] && data.nodes[targetNode]);
  const pasted = Object.values(data.nodes);
  if (pasted.length === 0) throw mistake("It holds no block to paste.", "payload");
  // An id from the other playbook could mean any block here.
  for (const { advanced } of pasted.map((block) => block.data)) {
    if (advanced?.notRequiredJoins)
      advanced.notRequiredJoins = advanced.notRequiredJoins.flatMap((entry) =>
        /^\d+$/.test(entry ?? "") ? (data.nodes[entry as string]?.data.functionName ?? []) : entry,
      );
  }
  dropLooseDispatchers(clip);
  const copied = structuredClone(clip);
  renameBlocks(clip, freshNames(draft, pasted));
  followRenamesInCode(copied, clip);
  renumberBlocks(clip, new Map(pasted.map(({ id }) => [id, draft.freshId()])));

  const graph = new Graph(clip);
  const origin = { ...storedBy(clip.coa.schema), dialect: dialectOf(clip) };
  const blocks = graph.blocks.map((block) => converted(block, origin, draft.editor));
  placeBelow(anchor, blocks, draft.blocks);
  for (const block of blocks) draft.playbook.coa.data.nodes[block.id] = block;
  draft.reindex();
  for (const block of blocks) {
    draft.rewire(block, lanesOf(block, graph.edgesFrom(block)));
    const optional = block.data.advanced?.notRequiredJoins?.flatMap((name) => (name && draft.has(name) ? name : []));
    draft.setOptionalJoins(block, optional);
  }
  const dispatchers = new Set(blocks.flatMap(dispatchersOf));
  if (anchor)
    link(
      draft,
      anchor,
      blocks.filter((block) => graph.edgesInto(block).length === 0 && !dispatchers.has(block.id)),
      edit.branch,
    );
  return blocks;
}

/** A taken name gets a number, which the editor stores too. */
function freshNames(draft: Draft, pasted: Block[]): Map<string, string> {
  const taken = new Set(pasted.map(({ data }) => identifier(data.functionName)));
  if (taken.size < pasted.length) throw mistake("Two of its blocks have the same name.", "payload");
  const names = new Map<string, string>();
  for (const { data } of pasted.filter((block) => draft.has(block.data.functionName))) {
    const stem = data.advanced?.customName ? data.functionName : data.functionName.replace(/_\d+$/, "");
    const name = freeName(
      (candidate) => draft.has(candidate) || taken.has(identifier(candidate)),
      (number) => `${stem}_${number}`,
    );
    const number = Number(name.slice(stem.length + 1));
    Object.assign(
      data,
      data.advanced?.customName ? { advanced: { ...data.advanced, customNameId: number } } : { functionId: number },
    );
    taken.add(identifier(name));
    names.set(data.functionName, name);
    draft.notes.push(`${data.functionName} is taken, so the pasted block is ${name}.`);
  }
  return names;
}

/** A node as another version of the editor would store it. */
function converted(block: Block, from: Editor, to: Editor): Block {
  const short = shrinkBlock(block, from);
  assertAvailable(short, to);
  const identity = { id: block.id, name: block.data.functionName };
  return reapplied(expandBlock(short, identity, from), expandBlock(short, identity, to), block) as Block;
}
