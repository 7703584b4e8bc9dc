// Edges as an engineer thinks of them: where each branch of a block goes.
import type { Edge, Playbook } from "../playbook/schema.ts";

/** The branch of an edge that has no condition. */
export const NO_BRANCH = -1;

export function edgesBySource({ coa: { data } }: Playbook): Map<string, Edge[]> {
  const leaving = new Map<string, Edge[]>();
  for (const edge of data.edges ?? []) {
    const edges = leaving.get(edge.sourceNode);
    if (edges) edges.push(edge);
    else leaving.set(edge.sourceNode, [edge]);
  }
  return leaving;
}

/** For each branch, the ids of its targets in the order in which they are called. */
export function routesOf(edges: Edge[]): Map<number, string[]> {
  const routes = new Map<number, string[]>();
  for (const { conditions, targetNode } of edges) {
    for (const branch of conditions?.length ? conditions.map(({ index }) => index ?? NO_BRANCH) : [NO_BRANCH]) {
      const targets = routes.get(branch);
      if (targets) targets.push(targetNode);
      else routes.set(branch, [targetNode]);
    }
  }
  return new Map([...routes].sort(([a], [b]) => a - b));
}

/** Replaces the edges that leave some blocks. Each new edge takes the place of an old one, so the file changes little. */
export function replaceEdges({ coa: { data } }: Playbook, replacements: ReadonlyMap<string, Edge[]>): void {
  const waiting = new Map([...replacements].map(([source, edges]) => [source, structuredClone(edges)]));
  const kept = (data.edges ?? []).flatMap((edge) => waiting.get(edge.sourceNode)?.splice(0, 1) ?? edge);
  const edges = [...kept, ...[...waiting.values()].flat()];
  if (data.edges || edges.length > 0) data.edges = edges;
}
