// What two sound changes of the edges can add up to: a cycle, or a block that nothing leads to.
import { Flow } from "../../analysis/flow.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { shortestPath, topological } from "../../playbook/walks.ts";
import { replaceEdges } from "../routes.ts";
import { quoted } from "../wording.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Three } from "./conflict.ts";

/** Each cycle that neither side has is a conflict, and the side that loses it gives up its edges on that cycle. */
export function settleCycles(merged: Playbook, playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  const sides = eachOf(playbooks, (playbook) => new Graph(playbook));
  // An edge that was given up never comes back, so this ends.
  const dropped = new Set<string>();
  for (;;) {
    const graph = new Graph(merged);
    const cycle = newCycle(graph, sides);
    if (!cycle) return;
    const blocks = cycle.map(({ sourceNode }) => graph.block(sourceNode) as Block);
    const names = [...blocks, blocks[0] as Block].map(({ data }) => quoted(data.functionName));
    const message = `the edges of ours and theirs together form a cycle, ${names.join(" → ")}`;
    const winner = sides[resolver.decide(blocks[0], ["cycle"], message)];
    const undone = cycle
      .filter((edge) => !hasEdge(winner, edge))
      .map((lost): [string, Edge[]] => {
        dropped.add(endsOf(lost));
        const kept = edgesFrom(graph, lost.sourceNode).filter((edge) => edge !== lost);
        const displaced = edgesFrom(winner, lost.sourceNode).filter(
          (edge) => !hasEdge(graph, edge) && graph.block(edge.targetNode) && !dropped.has(endsOf(edge)),
        );
        return [lost.sourceNode, [...kept, ...displaced]];
      });
    replaceEdges(merged, new Map(undone));
  }
}

export function remarksOnStranded(merged: Playbook, playbooks: Three<Playbook>): string[] {
  const strandedIn = (playbook: Playbook) => {
    const graph = new Graph(playbook);
    const flow = new Flow(graph);
    return graph.blocks.filter((block) => !flow.isReachable(block) && block.type !== "end");
  };
  const known = new Set(SIDES.flatMap((side) => strandedIn(playbooks[side])).map(({ id }) => id));
  return strandedIn(merged)
    .filter(({ id }) => !known.has(id))
    .map(({ data }) => `after both sides' changes, no path from Start leads to ${quoted(data.functionName)}`);
}

/** It starts with an edge that only one side has, and that closes no cycle on that side. */
function newCycle(merged: Graph, sides: Three<Graph>): Edge[] | undefined {
  const edges = blocksInOrBelowCycles(merged).flatMap((block) => merged.edgesFrom(block));
  for (const side of SIDES) {
    for (const edge of edges) {
      if (hasEdge(sides[otherSide(side)], edge) || !hasEdge(sides[side], edge)) continue;
      const cycle = cycleThrough(merged, edge);
      const isNew = cycle && SIDES.every((either) => !cycle.every((step) => hasEdge(sides[either], step)));
      if (isNew && !cycleThrough(sides[side], edge)) return cycle;
    }
  }
  return undefined;
}

/** Usually there are none. */
function blocksInOrBelowCycles(graph: Graph): Block[] {
  const others = new Set(topological(graph.blocks, (block) => graph.successors(block)));
  return graph.blocks.filter((block) => !others.has(block));
}

function cycleThrough(graph: Graph, first: Edge): Edge[] | undefined {
  const ids = shortestPath(first.targetNode, first.sourceNode, (id) =>
    edgesFrom(graph, id).map((edge) => edge.targetNode),
  );
  const stepFrom = (id: string, at: number) =>
    edgesFrom(graph, id).find((edge) => edge.targetNode === ids?.[at + 1]) ?? [];
  return ids && [first, ...ids.flatMap(stepFrom)];
}

function edgesFrom(graph: Graph, id: string): Edge[] {
  const block = graph.block(id);
  return block ? graph.edgesFrom(block) : [];
}

function hasEdge(graph: Graph, { sourceNode, targetNode }: Edge): boolean {
  return edgesFrom(graph, sourceNode).some((edge) => edge.targetNode === targetNode);
}

function endsOf({ sourceNode, targetNode }: Edge): string {
  return `${sourceNode} ${targetNode}`;
}
