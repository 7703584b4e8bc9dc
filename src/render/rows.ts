// Lines blocks up in rows, in the order that their author gave them from top to bottom and from left to right.
import { grouped } from "../platform/grouped.ts";
import { topological } from "../playbook/walks.ts";
import type { Point, Size } from "./geometry.ts";

/** `x` is its middle and `y` its top, as they were saved. */
export interface Node extends Point, Size {
  /** Where two want one place, this one moves. */
  yields?: boolean;
}

export interface Link {
  from: Node;
  to: Node;
  label?: Size;
  /** Links to one node run together only if this is the same. */
  kind?: string;
}

/** Blocks that are nearer in height than this were meant to be level. */
const LEVEL = 64;
const WIDEST_STEP = 420;

export function rowsOf(nodes: Node[], links: Link[]): Node[][] {
  const levelOf = new Map<Node, number>();
  let top = Number.NEGATIVE_INFINITY;
  for (const node of nodes.toSorted((a, b) => a.y - b.y)) {
    if (node.y >= top + LEVEL) top = node.y;
    levelOf.set(node, top);
  }
  // Of two level blocks with an arrow between them, the later steps down, so that the arrow need not climb.
  const depths = depthsOf(links.filter(({ from, to }) => levelOf.get(from) === levelOf.get(to)));
  const order = (a: Node, b: Node) =>
    (levelOf.get(a) ?? 0) - (levelOf.get(b) ?? 0) || (depths.get(a) ?? 0) - (depths.get(b) ?? 0);
  const rows: Node[][] = [];
  for (const node of nodes.toSorted(order)) {
    const row = rows.at(-1);
    if (row && order(row[0] as Node, node) === 0) row.push(node);
    else rows.push([node]);
  }
  return rows;
}

/** Where each node wants its middle, once wide empty stretches are closed up. */
export function middlesOf(nodes: Node[]): Map<Node, number> {
  const middles = new Map<Node, number>();
  let [last, closed] = [Number.POSITIVE_INFINITY, 0];
  for (const node of nodes.toSorted((a, b) => a.x - b.x)) {
    closed += Math.max(0, node.x - last - WIDEST_STEP);
    last = node.x;
    middles.set(node, Math.round(node.x - closed));
  }
  return middles;
}

/** How many links lead to each item along its longest way in. A circle is broken where it is first met. */
export function depthsOf<Item>(links: { from: Item; to: Item }[]): Map<Item, number> {
  const leaving = grouped(links, ({ from }) => from);
  const next = (item: Item) => leaving.get(item)?.map(({ to }) => to) ?? [];
  const depths = new Map<Item, number>();
  const done = new Set<Item>();
  for (const item of topological([...new Set(links.flatMap(({ from, to }) => [from, to]))], next, {
    forceCycles: true,
  })) {
    done.add(item);
    for (const to of next(item))
      if (!done.has(to)) depths.set(to, Math.max(depths.get(to) ?? 0, (depths.get(item) ?? 0) + 1));
  }
  return depths;
}
