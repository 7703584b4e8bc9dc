// Puts the blocks that stand for the child where the moved ones were, and keeps the rest of the author's layout.
import { BLOCK_WIDTH, insetOf } from "../../playbook/canvas.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block, Playbook } from "../../playbook/schema.ts";
import { reachedFrom } from "../../playbook/walks.ts";
import { layOut } from "../layout.ts";

const COLUMN = 340;
const ROW = 180;
const BLOCK_HEIGHT = 100;

const leftOf = (block: Block) => (block.x ?? 0) - insetOf(block);
const topOf = ({ y }: Block) => y ?? 0;

/** `rows` are the new blocks, from the top. Where they do not fit, the whole playbook is laid out afresh. */
export function placeCall(parent: Playbook, entry: Block, rows: Block[][]): void {
  const graph = new Graph(parent);
  const added = rows.flat();
  for (const [down, row] of rows.entries())
    for (const [across, block] of row.entries())
      Object.assign(block, { x: leftOf(entry) + across * COLUMN + insetOf(block), y: topOf(entry) + down * ROW });

  const next = (block: Block) => [...graph.successors(block), ...graph.dispatchers(block)];
  const after = reachedFrom(added, next).filter((block) => !added.includes(block));
  const others = graph.blocks.filter((block) => !added.includes(block) && !after.includes(block));
  const gap = Math.min(...after.map(topOf)) - (topOf(entry) + rows.length * ROW);
  // A gap closes only if no other branch runs beside it.
  const moves = gap < 0 || others.every((block) => topOf(block) <= topOf(entry));
  if (moves) for (const block of after) block.y = topOf(block) - gap;

  const overlap = (a: Block) => (b: Block) =>
    Math.abs(leftOf(a) - leftOf(b)) < BLOCK_WIDTH && Math.abs(topOf(a) - topOf(b)) < BLOCK_HEIGHT;
  if ([...added, ...(moves ? after : [])].some((block) => others.some(overlap(block)))) layOut(parent);
}
