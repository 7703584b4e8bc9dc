// The three-way merge of graphs: by block and field, with layout never in conflict.

import { blocksOf } from "../../playbook/blocks.ts";
import { classOf, essenceOfBlock, settingsOf } from "../../playbook/field-classes.ts";
import { Graph } from "../../playbook/graph.ts";
import type { JsonPath } from "../../playbook/json.ts";
import { blockPath } from "../../playbook/references.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { dropLooseDispatchers } from "../../refactor/dispatchers.ts";
import { jobOf, placeOf } from "../match.ts";
import { edgesBySource, replaceEdges } from "../routes.ts";
import { isSame } from "../values.ts";
import { shown } from "../wording.ts";
import { alignVariables, settleCode } from "./code.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Side, type Three } from "./conflict.ts";
import { mergeEdges } from "./edges.ts";
import { type FieldConflicts, mergeField } from "./fields.ts";
import { remarksOnStranded, settleCycles } from "./flow.ts";
import { type Aligned, align } from "./identities.ts";
import { alignAnswers, alignReadsInCode, alignSlots } from "./positions.ts";
import { settleRemovals } from "./removals.ts";
import { undisputed } from "./sequences.ts";

export type MergedGraph = Omit<Aligned, "playbooks"> & { playbook: Playbook };

const COLUMN_WIDTH = 340;

/** The result's seal is one side's, and means nothing until the Python is merged too. */
export function mergeGraphs(originals: Three<Playbook>, resolver: ConflictResolver): MergedGraph {
  const { playbooks, identities, remarks } = align(originals, resolver);
  alignAnswers(playbooks, resolver);
  alignReadsInCode(playbooks, resolver);
  // Hand-written functions still have the slots as they were.
  const written = eachOf(playbooks, (playbook) => structuredClone(playbook));
  alignSlots(playbooks, resolver);
  const settings = mergeField(eachOf(playbooks, settingsOf), [], judgeOf(playbooks, resolver)) as Playbook;
  const trial = { ...settings.coa.data, nodes: mergeBlocks(playbooks, resolver.forTrial()) };
  alignVariables({ ...settings, coa: { ...settings.coa, data: trial } }, playbooks, resolver);
  const nodes = mergeBlocks(playbooks, resolver);
  // The list of edges starts from the side that changed it, so that the file stays as close as it can to that side's.
  const { edges } = playbooks[undisputed(eachOf(playbooks, ({ coa }) => coa.data.edges)) ?? "ours"].coa.data;
  const playbook = structuredClone({
    ...settings,
    coa: { ...settings.coa, data: { ...settings.coa.data, nodes, ...(edges !== undefined && { edges }) } },
  });

  const leaving = eachOf(playbooks, edgesBySource);
  const merged = blocksOf(playbook).map((block): [string, Edge[]] => {
    const versions = eachOf(leaving, (edges) => edges.get(block.id) ?? []);
    return [block.id, mergeEdges(block, versions, playbooks, resolver)];
  });
  replaceEdges(playbook, new Map(merged));
  settleRemovals(playbook, playbooks, resolver);
  dropLooseEdges(playbook, playbooks);
  settleCycles(playbook, playbooks, resolver);
  remarks.push(...settleCode(playbook, written, resolver));
  dropLooseDispatchers(playbook);
  return { playbook, identities, remarks: [...remarks, ...remarksOnStranded(playbook, playbooks)] };
}

function judgeOf(playbooks: Three<Playbook>, resolver: ConflictResolver, block?: Block): FieldConflicts {
  const classes = (path: JsonPath) =>
    SIDES.map((side) => classOf(playbooks[side], block ? blockPath(block, ...path) : path));
  return {
    matters: (path) => classes(path).some((name) => name === "behaviour" || name === "notes"),
    decide: (path, message) => resolver.decide(block, path, message),
  };
}

function mergeBlocks(playbooks: Three<Playbook>, resolver: ConflictResolver): Record<string, Block> {
  const nodes = eachOf(playbooks, ({ coa }) => new Map(Object.entries(coa.data.nodes)));
  const arranger = arrangerOf(playbooks);
  const ourPlaces = new Set([...nodes.ours.values()].filter(({ id }) => !nodes.base.has(id)).map(placeOf));
  const blocks: Block[] = [];
  for (const id of new Set([...nodes.ours.keys(), ...nodes.theirs.keys()])) {
    const { base, ours, theirs } = eachOf(nodes, (blocks) => blocks.get(id));
    if (ours && theirs) {
      const versions = { base: base ?? ours, ours, theirs };
      const mover = undisputed(eachOf(versions, ({ x, y }) => [x, y])) ?? arranger;
      const { x, y } = versions[mover];
      const placed = eachOf(versions, (block) => (isSame([block.x, block.y], [x, y]) ? block : { ...block, x, y }));
      blocks.push(mergeBlock(placed, playbooks, resolver));
    } else if (!base) {
      const isCovered = theirs && ourPlaces.has(placeOf(theirs));
      blocks.push(isCovered ? { ...theirs, x: (theirs.x ?? 0) + COLUMN_WIDTH } : ((ours ?? theirs) as Block));
    }
  }
  return Object.fromEntries(blocks.map((block) => [block.id, block]));
}

function mergeBlock(blocks: Three<Block>, playbooks: Three<Playbook>, resolver: ConflictResolver): Block {
  const jobs = eachOf(blocks, jobOf);
  // Parameters that were chosen for one action or callee do not carry over to another.
  if (jobs.ours !== jobs.theirs) {
    const changer = undisputed(jobs) ?? "ours";
    const argumentsOf = (version: "base" | Side) => {
      const { parameters, values, inputs } = essenceOfBlock(playbooks[version], blocks[version]).data as Record<
        string,
        unknown
      >;
      return [parameters, values, inputs, jobs[version]];
    };
    if (!isSame(argumentsOf("base"), argumentsOf(otherSide(changer)))) {
      const message = `ours sets it up for ${shown(jobs.ours)}, theirs for ${shown(jobs.theirs)}`;
      return blocks[resolver.decide(blocks.ours, ["call"], message)];
    }
  }
  return mergeField(blocks, [], judgeOf(playbooks, resolver, blocks.ours)) as Block;
}

/** Where both moved a block, the side that moved more blocks has the say, or else the one that did less besides. */
function arrangerOf(playbooks: Three<Playbook>): Side {
  const [ours = 0, theirs = 0] = SIDES.map((side) => {
    const { nodes } = playbooks[side].coa.data;
    const old = blocksOf(playbooks.base);
    const moved = old.filter(
      (block) => nodes[block.id] && !isSame([block.x, block.y], [nodes[block.id]?.x, nodes[block.id]?.y]),
    );
    const isResaved = playbooks[side].coa.data.hash !== playbooks.base.coa.data.hash;
    return moved.length - (isResaved ? 0.5 : 0);
  });
  return theirs > ours ? "theirs" : "ours";
}

/** Drops the edges of blocks that are gone. An edge that a side already left dangling is not the merge's to repair. */
function dropLooseEdges({ coa: { data } }: Playbook, playbooks: Three<Playbook>): void {
  const dangles = (edge: Edge, nodes: object) => !(edge.sourceNode in nodes && edge.targetNode in nodes);
  const inherited = SIDES.flatMap((side) => new Graph(playbooks[side]).danglingEdges);
  if (data.edges)
    data.edges = data.edges.filter((edge) => !dangles(edge, data.nodes) || inherited.some((old) => isSame(old, edge)));
}
