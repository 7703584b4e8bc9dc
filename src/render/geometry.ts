// A picture is a stack of strips: rows that hold boxes, and between them gaps where arrows turn. Nothing in a strip overlaps.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** A box that has its place from left to right, but not yet from top to bottom. */
export interface Spot extends Size {
  /** Its row's place in the stack. The strips before and after are gaps. */
  strip: number;
  middle: number;
}

/** The least distance between two boxes, two arrows, or one of each. */
export const SPACING = 14;

type Stretch = [left: number, right: number];

/** What is taken of a strip, from left to right. */
export class Strip {
  /** In order, and joined where they touch, so that a crowd is passed in one step. */
  private readonly taken: Stretch[] = [];

  take(middle: number, width: number): void {
    const reach = reachOf(width);
    const stretch: Stretch = [middle - reach, middle + reach];
    const first = this.firstEndingAfter(stretch[0] - SPACING);
    let end = first;
    for (let next = this.taken[end]; next && next[0] < stretch[1] + SPACING; next = this.taken[++end]) {
      stretch[0] = Math.min(stretch[0], next[0]);
      stretch[1] = Math.max(stretch[1], next[1]);
    }
    this.taken.splice(first, end - first, stretch);
  }

  obstacleTo(middle: number, width: number): Stretch | undefined {
    const next = this.taken[this.firstEndingAfter(middle - reachOf(width))];
    return next && next[0] < middle + reachOf(width) ? next : undefined;
  }

  /** The left end of all that is taken, or the right. */
  edge(side: 0 | 1): number | undefined {
    return this.taken.at(-side)?.[side];
  }

  private firstEndingAfter(x: number): number {
    let [low, high] = [0, this.taken.length];
    while (low < high) {
      const half = (low + high) >> 1;
      if ((this.taken[half] as Stretch)[1] > x) high = half;
      else low = half + 1;
    }
    return low;
  }
}

/** After this many, an arrow passes outside everything. In a tangle of thousands, looking further would take minutes. */
const MOST_OBSTACLES = 24;

/** The first places to the left and to the right of `wanted` where something fits through all the strips. */
export function freeAround(strips: Strip[], wanted: number, width = 0): [right: number, left: number] {
  const search = (side: 0 | 1) => {
    const clearance = side ? reachOf(width) : -reachOf(width);
    let x = wanted;
    for (let at = 0, passed = 0, met = 0; passed < strips.length; ) {
      const obstacle = strips[at]?.obstacleTo(x, width);
      if (obstacle && ++met > MOST_OBSTACLES) {
        const outer = side ? Math.max : Math.min;
        return strips.reduce((edge, strip) => outer(edge, strip.edge(side) ?? edge), x) + clearance;
      }
      if (obstacle) x = obstacle[side] + clearance;
      else at = (at + 1) % strips.length;
      passed = obstacle ? 0 : passed + 1;
    }
    return x;
  };
  return [search(1), search(0)];
}

/** Takes the free place that is nearest to `wanted`, and gives its middle. */
export function takeNearest(strip: Strip, wanted: number, width = 0): number {
  const middle = cheapest(freeAround([strip], wanted, width), (x) => Math.abs(x - wanted));
  strip.take(middle, width);
  return middle;
}

/** The first, of equals. There must be one. */
export function cheapest<Choice>(choices: Choice[], costOf: (choice: Choice) => number): Choice {
  return choices.reduce((best, choice) => (costOf(choice) < costOf(best) ? choice : best));
}

export function clamp(value: number, middle: number, reach: number): number {
  return Math.max(middle - reach, Math.min(middle + reach, value));
}

function reachOf(width: number): number {
  return Math.ceil((width + SPACING) / 2);
}
