// Conflicts between one side's removing something and the other's relying on it.
import { blocksOf, conditionsOf, dispatchersOf, identifier } from "../../playbook/blocks.ts";
import { blocksNamedBy, type Datapath, firstKey } from "../../playbook/datapath.ts";
import { essenceOfBlock } from "../../playbook/field-classes.ts";
import { Graph } from "../../playbook/graph.ts";
import type { JsonPath } from "../../playbook/json.ts";
import { blockPath, type Reference, referencesOf } from "../../playbook/references.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { replaceEdges } from "../routes.ts";
import { setAt, valueAt, valueChanges } from "../values.ts";
import { fieldName, quoted } from "../wording.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Side, type Three } from "./conflict.ts";
import { isShifted } from "./edges.ts";

/** Something that a datapath needs: a whole block, a field of one, or a setting. */
interface Need {
  words: string;
  block?: string;
  path: JsonPath;
}

/** Puts back into `merged` what is still in use, or takes the use out, as the resolver decides. */
export function settleRemovals(merged: Playbook, playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  const graphs = eachOf(playbooks, (playbook) => new Graph(playbook));
  for (const old of graphs.base.blocks) {
    const side = SIDES.find((side) => graphs[side].block(old.id) && !graphs[otherSide(side)].block(old.id));
    const use = side && workOn(old, graphs.base, graphs[side]);
    if (!side || !use) continue;
    const message = `${otherSide(side)} removed it, and ${side} ${use.words}`;
    if (resolver.decide(old, use.path, message, side) === side) restore(merged, graphs[side], old.id);
  }

  let graph = new Graph(merged);
  // A block that is put back joins the set, and has its own reads looked at in turn.
  const readers = new Set(graph.blocks);
  for (const reader of readers) {
    for (const read of referencesOf(merged, reader)) {
      const dispute = disputeOver(read, reader, graph, graphs);
      if (!dispute) continue;
      const { side, need } = dispute;
      const path = read.path[2] === "nodes" ? read.path.slice(blockPath(reader).length) : read.path;
      const message = `${fieldName(path)} reads ${quoted(read.value)} in ${side}, and ${otherSide(side)} removed ${need.words}`;
      if (resolver.decide(reader, path, message, side) !== side) {
        setAt(merged, read.path, valueAt(playbooks[otherSide(side)], read.path) ?? "");
        continue;
      }
      const provider = graphs[side].named(need.block ?? "");
      if (provider && need.path.length === 0) restore(merged, graphs[side], provider.id);
      else restoreField(merged, graphs[side], provider, need.path);
      graph = new Graph(merged);
      for (const block of blocksOf(merged)) readers.add(block);
    }
  }
}

/** What a side did with a block that it would be wrong to drop in silence. */
function workOn(old: Block, base: Graph, side: Graph): { path: JsonPath; words: string } | undefined {
  const block = side.block(old.id) as Block;
  const [change] = valueChanges(essenceOfBlock(base.playbook, old), essenceOfBlock(side.playbook, block));
  if (change) return { path: change.path, words: `changed its ${fieldName(change.path)}` };
  const neighbours = (graph: Graph, of: Block) => [...graph.predecessors(of), ...graph.successors(of)];
  const known = new Set(neighbours(base, old).map(({ id }) => id));
  const neighbour = neighbours(side, block).find(({ id }) => !known.has(id));
  return neighbour && { path: ["next"], words: `connected it with ${quoted(neighbour.data.functionName)}` };
}

/** A read that is sound on the side that has it, and that the merge would break. */
function disputeOver(
  read: Reference,
  reader: Block,
  merged: Graph,
  graphs: Three<Graph>,
): { side: Side; need: Need } | undefined {
  const { datapath } = read;
  const missing = unmetNeed(datapath, merged);
  if (!missing && !datapath.filter) return undefined;
  const sides = SIDES.filter((side) => {
    const own = graphs[side].block(reader.id);
    return own && referencesOf(graphs[side].playbook, own).some(({ value }) => value === read.value);
  });
  const [side] = sides;
  if (!side || sides.some((side) => unmetNeed(datapath, graphs[side]))) return undefined;
  if (missing) return { side, need: missing };
  const { block = "", condition = 0 } = datapath.filter ?? {};
  const hasMoved = sides.length === 1 && isShifted(graphs[side].named(block), merged.named(block), condition - 1);
  return hasMoved ? { side, need: conditionNeed(block, condition) } : undefined;
}

function unmetNeed(datapath: Datapath, graph: Graph): Need | undefined {
  const { kind, filter, block, path } = datapath;
  const absent = blocksNamedBy(datapath).find((name) => !graph.named(name));
  if (absent !== undefined) return { words: `the block ${quoted(absent)}`, block: absent, path: [] };
  if (filter && !conditionsOf(graph.named(filter.block))[filter.condition - 1])
    return conditionNeed(filter.block, filter.condition);
  const port = firstKey(path);
  const lacks = (names: (string | null | undefined)[]) =>
    !names.some((name) => identifier(name ?? "") === identifier(port));
  const producer = graph.named(block ?? "");
  if (kind === "code_output" && producer?.type === "code" && lacks(producer.data.outputVariables ?? []))
    return { words: `the output ${quoted(port)}`, block, path: ["data", "outputVariables"] };
  if (kind === "playbook_input" && !block && lacks((graph.playbook.coa.input_spec ?? []).map(({ name }) => name)))
    return { words: `the input ${quoted(port)}`, path: ["coa", "input_spec"] };
  return undefined;
}

function conditionNeed(block: string, condition: number): Need {
  return { words: `or moved condition ${condition} of ${quoted(block)}`, block, path: ["data", "conditions"] };
}

/** The block comes back with its edges, in place of the edges that went around it. */
function restore(merged: Playbook, side: Graph, id: string): void {
  const block = side.block(id) as Block;
  setAt(merged, blockPath(block), block);
  const sent = side.blocks.find((other) => side.dispatchers(other).includes(block));
  const prompt = sent && merged.coa.data.nodes[sent.id];
  if (prompt) setAt(prompt, ["data", "nestedNodeChildren"], [...new Set([...dispatchersOf(prompt), id])]);
  const edges = new Map<string, Edge[]>();
  const present = merged.coa.data.edges ?? [];
  for (const source of [block, ...side.predecessors(block)]) {
    const toTheirBlocks = present.filter(
      ({ sourceNode, targetNode }) => sourceNode === source.id && !side.block(targetNode),
    );
    edges.set(source.id, [...side.edgesFrom(source), ...toTheirBlocks]);
  }
  replaceEdges(merged, edges);
}

function restoreField(merged: Playbook, side: Graph, block: Block | undefined, path: JsonPath): void {
  const whole = block ? blockPath(block, ...path) : path;
  setAt(merged, whole, valueAt(side.playbook, whole));
  if (block && path.at(-1) === "conditions") replaceEdges(merged, new Map([[block.id, side.edgesFrom(block)]]));
}
