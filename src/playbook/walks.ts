// The ways to walk a graph of anything, given what follows each item. None recurses, since a chain can be thousands long.

type Next<Item> = (item: Item) => Iterable<Item>;

/** The starts and all that they lead to, nearest first, each with the item that it was first reached from. */
export function breadthFirst<Item>(starts: Iterable<Item>, next: Next<Item>): Map<Item, Item | undefined> {
  const found = new Map<Item, Item | undefined>([...starts].map((start) => [start, undefined]));
  for (const item of found.keys()) for (const other of next(item)) if (!found.has(other)) found.set(other, item);
  return found;
}

export function reachedFrom<Item>(starts: Iterable<Item>, next: Next<Item>): Item[] {
  return [...breadthFirst(starts, next).keys()];
}

/** With both its ends. */
export function shortestPath<Item>(from: Item, to: Item, next: Next<Item>): Item[] | undefined {
  const cameFrom = breadthFirst([from], next);
  if (!cameFrom.has(to)) return undefined;
  const path: Item[] = [];
  for (let item: Item | undefined = to; item !== undefined; item = cameFrom.get(item)) path.push(item);
  return path.reverse();
}

export interface DepthFirst<Item> {
  /** Each item after all that it leads to, cycles aside. */
  finished: Item[];
  /** For each step that closes a cycle, the items around it, from the step's target to its source. */
  cycles: Item[][];
}

export function depthFirst<Item>(starts: Iterable<Item>, next: Next<Item>): DepthFirst<Item> {
  const walk: DepthFirst<Item> = { finished: [], cycles: [] };
  const depths = new Map<Item, number>();
  const trail: Item[] = [];
  const pending = [starts[Symbol.iterator]()];
  for (let choices = pending.at(-1); choices; choices = pending.at(-1)) {
    const { done, value: item } = choices.next();
    const depth = depths.get(item);
    if (done) {
      pending.pop();
      walk.finished.push(...trail.splice(-1));
    } else if (depth === undefined) {
      depths.set(item, trail.push(item) - 1);
      pending.push(next(item)[Symbol.iterator]());
    } else if (trail[depth] === item) {
      walk.cycles.push(trail.slice(depth));
    }
  }
  return walk;
}

/** Each item once all that lead to it have come, nearest first. What lies in or below a cycle is left out unless `forceCycles`. */
export function topological<Item>(items: Item[], next: Next<Item>, { forceCycles = false } = {}): Item[] {
  const waiting = new Map(items.map((item) => [item, 0]));
  const change = (item: Item, by: number) => waiting.set(item, (waiting.get(item) ?? 0) + by).get(item);
  for (const item of items) for (const other of next(item)) change(other, 1);
  const order = new Set<Item>();
  const roots = items.filter((item) => waiting.get(item) === 0);
  for (const root of forceCycles ? [...roots, ...items] : roots) {
    const queue = [root];
    for (const item of queue) {
      if (order.has(item)) continue;
      order.add(item);
      for (const other of next(item)) if (change(other, -1) === 0) queue.push(other);
    }
  }
  return [...order];
}
