// Blocks and branches in an engineer's words.
import { descriptorOf } from "./block-types/index.ts";
import { isBranching } from "./blocks.ts";
import type { Block, Edge } from "./schema.ts";

/** The name on the canvas. */
export function displayName(block: Block): string {
  if (block.type === "start" || block.type === "end") return block.type === "start" ? "Start" : "End";
  return block.data.advanced?.customName || block.data.functionName;
}

/** What a block does, in one line. */
export function describeBlock(block: Block): string {
  return descriptorOf(block).describe?.(block.data) ?? "";
}

/** The labels of the branches that an edge belongs to; none unless it leaves a filter or decision. */
export function branchLabels(source: Block, edge: Edge): string[] {
  if (!isBranching(source)) return [];
  return (edge.conditions ?? []).map(({ index }) => {
    const condition = source.data.conditions?.[index ?? 0];
    return condition?.customName || (condition?.type === "else" ? "else" : `condition ${(index ?? 0) + 1}`);
  });
}
