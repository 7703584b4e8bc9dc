// Places blocks on the canvas in rows, top to bottom, in time that grows in step with their number.

import { insetOf } from "../playbook/canvas.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import { topological } from "../playbook/walks.ts";

const COLUMN = 340;
const ROW = 180;
/** A longer edge gets no lane of its own, since lanes for all of them would grow with the square of the blocks. */
const MAX_LANE_ROWS = 8;

/** A block, or a gap that is kept free for an edge to pass through. */
interface Cell {
  block?: Block;
  above: Cell[];
  column: number;
}

export function layOut(playbook: Playbook): void {
  const graph = new Graph(playbook);
  const depths = depthsOf(graph);
  const rows: Cell[][] = [];
  const cellAt = (depth: number, above: Cell[], block?: Block) => {
    const cell = { block, above, column: 0 };
    rows[depth] ??= [];
    rows[depth].push(cell);
    return cell;
  };
  const cells = new Map([...depths].map(([block, depth]) => [block, cellAt(depth, [], block)]));
  for (const [block, depth] of depths) {
    for (const next of graph.successors(block)) {
      const span = (depths.get(next) as number) - depth;
      let last = cells.get(block) as Cell;
      for (let step = 1; step < span && span <= MAX_LANE_ROWS; step += 1) last = cellAt(depth + step, [last]);
      if (span > 0) cells.get(next)?.above.push(last);
    }
  }
  for (const row of rows) spread(row ?? []);
  const left = [...cells.values()].reduce((least, { column }) => Math.min(least, column), 0);
  for (const [block, { column }] of cells) {
    block.x = Math.round(((column - left) * COLUMN) / 20) * 20 + insetOf(block);
    block.y = (depths.get(block) as number) * ROW;
  }
}

/** Each block's row: one below the lowest block that leads to it. Siblings come in the order in which they are called. */
function depthsOf(graph: Graph): Map<Block, number> {
  const depths = new Map<Block, number>();
  const branchOf = ({ conditions }: Edge) => conditions?.[0]?.index ?? 0;
  const inCallOrder = (block: Block) =>
    (block.type === "end" ? [] : graph.edgesFrom(block))
      .toSorted((a, b) => branchOf(a) - branchOf(b))
      .map(({ targetNode }) => graph.block(targetNode) as Block)
      .concat(graph.dispatchers(block));
  for (const block of topological(graph.blocks, inCallOrder, { forceCycles: true })) {
    const above = graph.predecessors(block).reduce((lowest, other) => Math.max(lowest, depths.get(other) ?? 0), 0);
    if (block.type !== "end")
      depths.set(block, block.type === "start" ? 0 : Math.max(above + 1, depths.get(block) ?? 0));
    // The blocks that send a prompt stand beside it.
    for (const dispatcher of graph.dispatchers(block)) depths.set(dispatcher, depths.get(block) as number);
  }
  const bottom = [...depths.values()].reduce((lowest, depth) => Math.max(lowest, depth), 0) + 1;
  for (const block of graph.blocks) if (block.type === "end") depths.set(block, bottom);
  return depths;
}

/** Puts each cell under the middle of those above it, pushing neighbours apart evenly. */
function spread(row: Cell[]): void {
  for (const cell of row) cell.column = cell.above.reduce((sum, { column }) => sum + column / cell.above.length, 0);
  // Blocks that nothing leads to go to the right of the rest.
  const loose = row.filter(({ above }) => above.length === 0);
  const edge = row.reduce((right, { column }) => Math.max(right, column), 0) + row.length - loose.length;
  for (const [at, cell] of loose.entries()) cell.column = edge + at;
  row.sort((a, b) => a.column - b.column);
  const runs: { size: number; start: number }[] = [];
  for (const { column } of row) {
    let run = { size: 1, start: column };
    for (let last = runs.at(-1); last && last.start + last.size > run.start; last = runs.at(-1)) {
      const size = last.size + run.size;
      run = { size, start: (last.start * last.size + (run.start - last.size) * run.size) / size };
      runs.pop();
    }
    runs.push(run);
  }
  const columns = runs.flatMap(({ size, start }) => Array.from({ length: size }, (_, at) => start + at));
  for (const [at, cell] of row.entries()) cell.column = columns[at] as number;
}

/** Moves new blocks, as a group, below an anchor and clear of the others, which stay where they are. */
export function placeBelow(anchor: Block | undefined, added: Block[], others: Block[]): void {
  const least = (axis: "x" | "y") =>
    added.reduce((low, block) => Math.min(low, block[axis] ?? 0), Number.POSITIVE_INFINITY);
  const down = Math.round(anchor?.y ?? 0) + ROW - least("y");
  const left = Math.round(anchor?.x ?? 0) - least("x");
  const collides = (across: number) =>
    added.some(({ x, y }) =>
      others.some(
        (other) =>
          Math.abs((other.x ?? 0) - (x ?? 0) - across) < COLUMN - 60 &&
          Math.abs((other.y ?? 0) - (y ?? 0) - down) < ROW - 40,
      ),
    );
  let across = left;
  while (collides(across)) across += COLUMN;
  for (const block of added) Object.assign(block, { x: (block.x ?? 0) + across, y: (block.y ?? 0) + down });
}
