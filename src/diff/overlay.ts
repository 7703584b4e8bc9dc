// Two versions as one graph, for drawing: the later one, with what was removed put back and marked.

import { blocksOf } from "../playbook/blocks.ts";
import type { Edge, Playbook } from "../playbook/schema.ts";
import type { Change } from "./change.ts";
import { laterIdentities, matchBlocks, relabelled } from "./match.ts";
import { routesOf } from "./routes.ts";

export interface Overlay {
  playbook: Playbook;
  blockMarks: Map<string, "added" | "removed" | "changed">;
  edgeMarks: Map<Edge, "added" | "removed">;
  idOfRemoved(id: string | undefined): string | undefined;
}

export function overlayOf(
  original: Playbook | undefined,
  after: Playbook | undefined,
  changes: Change[],
): Overlay | undefined {
  const latest = after ?? original;
  if (!latest) return undefined;
  const identities = original && after ? laterIdentities(original, after, matchBlocks(original, after)) : new Map();
  const before = original && relabelled(original, identities);
  const nodes = { ...before?.coa.data.nodes, ...after?.coa.data.nodes };
  const [old, now] = [before?.coa.data.edges ?? [], after?.coa.data.edges ?? []];
  const [lost, gained] = [without(old, now), without(now, old)];
  const playbook = { ...latest, coa: { ...latest.coa, data: { ...latest.coa.data, nodes, edges: [...lost, ...now] } } };

  // A new edge is marked itself, and says more than a mark on the block that it leaves.
  const rewired = new Set([...lost, ...gained].map(({ sourceNode }) => sourceNode));
  const matters = ({ kind, impact, id = "" }: Change) =>
    (impact === "behaviour" || impact === "notes") && kind !== "removed" && !(kind === "flow" && rewired.has(id));
  const changed = new Set(changes.filter(matters).map(({ id }) => id));
  const blockMarks: Overlay["blockMarks"] = new Map();
  for (const { id } of blocksOf(playbook)) {
    if (!after?.coa.data.nodes[id]) blockMarks.set(id, "removed");
    else if (!before?.coa.data.nodes[id]) blockMarks.set(id, "added");
    else if (changed.has(id)) blockMarks.set(id, "changed");
  }
  const edgeMarks: Overlay["edgeMarks"] = new Map();
  for (const edge of lost) edgeMarks.set(edge, "removed");
  for (const edge of gained) edgeMarks.set(edge, "added");
  return { playbook, blockMarks, edgeMarks, idOfRemoved: (id) => identities.get(id)?.id ?? id };
}

function without(edges: Edge[], others: Edge[]): Edge[] {
  const keyOf = (edge: Edge) => JSON.stringify([edge.sourceNode, ...routesOf([edge])]);
  const keys = new Set(others.map(keyOf));
  return edges.filter((edge) => !keys.has(keyOf(edge)));
}
