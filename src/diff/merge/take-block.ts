import { blockPath } from "../../playbook/references.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { edgesBySource, replaceEdges } from "../routes.ts";
import { setAt } from "../values.ts";

/** Gives a block the settings, code and outgoing edges that it has in `from`, as when a conflict over it is settled whole. */
export function takeBlock(playbook: Playbook, from: Playbook, id: string): void {
  const { nodes } = playbook.coa.data;
  const [block, taken] = [nodes[id], from.coa.data.nodes[id]];
  if (!block || !taken) return;
  setAt(playbook, blockPath(block), { ...taken, x: block.x, y: block.y });
  const edges = edgesBySource(from).get(id) ?? [];
  replaceEdges(playbook, new Map([[id, edges.filter(({ targetNode }) => Object.hasOwn(nodes, targetNode))]]));
}
