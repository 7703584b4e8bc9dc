// Where boxes, arrows and labels go, so that no text covers other text and arrows pass beside boxes.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A cubic Bézier curve. */
export type Curve = [Point, Point, Point, Point];

const CELL = 300;
const GAP = 12;
const TURN = 44;
const LANE_REACH = 1200;
const LANES_TRIED = 24;

/** The boxes placed so far, in a grid, so that a look-up meets only their neighbours. */
export class Canvas {
  readonly boxes: Box[] = [];
  private readonly cells = new Map<string, Box[]>();
  /** How far right the last box that wanted a place had to go, so that a pile of boxes is not searched from its start. */
  private readonly pushed = new Map<string, number>();

  /** Puts a box at the first free place at or to the right of where it wants to be. */
  place(wanted: Box): Box {
    const spot = `${wanted.x},${wanted.y}`;
    const box = { ...wanted, x: this.pushed.get(spot) ?? wanted.x };
    for (let other = this.obstacleTo(box); other; other = this.obstacleTo(box)) box.x = other.x + other.width + GAP;
    this.pushed.set(spot, box.x);
    for (const cell of cellsOf(box)) this.cells.set(cell, [...(this.cells.get(cell) ?? []), box]);
    this.boxes.push(box);
    return box;
  }

  isFree(box: Box): boolean {
    return !this.obstacleTo(box);
  }

  /** From the bottom of one box to the top of another: directly, or else along the nearest lane that is free. */
  route(from: Point, to: Point): Curve[] {
    const direct = [curve(from, to)];
    if (to.y > from.y && this.isClear(direct)) return direct;
    const [top, bottom] = [Math.min(from.y, to.y) - TURN, Math.max(from.y, to.y) + TURN];
    const isNear = (x: number) => Math.abs(x - from.x) < LANE_REACH || Math.abs(x - to.x) < LANE_REACH;
    const between = this.boxes.filter(({ x, y, height }) => y < bottom && y + height > top && isNear(x));
    const detour = (x: number) => Math.abs(x - from.x) + Math.abs(x - to.x);
    const lanes = [...new Set([to.x, from.x, ...between.flatMap(({ x, width }) => [x - 2 * GAP, x + width + 2 * GAP])])]
      .filter(
        (lane) =>
          !between.some(({ x, y, width, height }) => isInLane(lane, x, width) && isBetween(y, height, from, to)),
      )
      .sort((a, b) => detour(a) - detour(b))
      .slice(0, LANES_TRIED)
      .map((lane) => along(lane, from, to));
    return (
      lanes.find((route) => this.isClear(route)) ??
      (to.y - from.y > 6 * TURN || to.y <= from.y ? lanes[0] : undefined) ??
      direct
    );
  }

  private isClear(route: Curve[]): boolean {
    const isInside = ({ x, y }: Point) =>
      this.cells
        .get(cellAt(x, y))
        ?.some((box) => x > box.x - 6 && x < box.x + box.width + 6 && y > box.y && y < box.y + box.height);
    return !pointsOn(route).some(isInside);
  }

  private obstacleTo(box: Box): Box | undefined {
    return cellsOf(box)
      .flatMap((cell) => this.cells.get(cell) ?? [])
      .find((other) => touches(box, other));
  }
}

/** Points from start to end, close enough together for all but the longest curves. */
export function pointsOn(route: Curve[]): Point[] {
  return route.flatMap(([a, b, c, d]) => {
    const steps = Math.min(60, Math.ceil(Math.hypot(d.x - a.x, d.y - a.y) / 10) + 4);
    return Array.from({ length: steps }, (_, step) => {
      const t = (step + 0.5) / steps;
      const mix = (key: "x" | "y") =>
        (1 - t) ** 3 * a[key] + 3 * t * (1 - t) * ((1 - t) * b[key] + t * c[key]) + t ** 3 * d[key];
      return { x: mix("x"), y: mix("y") };
    });
  });
}

function cellAt(x: number, y: number): string {
  return `${Math.floor(x / CELL)},${Math.floor(y / CELL)}`;
}

/** A cell is larger than any box, so the cells of its corners are all that it touches. */
function cellsOf({ x, y, width, height }: Box): string[] {
  const corners = [x - GAP, x + width + GAP].flatMap((side) =>
    [y - GAP, y + height + GAP].map((end) => cellAt(side, end)),
  );
  return [...new Set(corners)];
}

function touches(a: Box, b: Box): boolean {
  const overlap = (start: "x" | "y", size: "width" | "height") =>
    a[start] < b[start] + b[size] + 3 && b[start] < a[start] + a[size] + 3;
  return overlap("x", "width") && overlap("y", "height");
}

function isInLane(lane: number, x: number, width: number): boolean {
  return lane > x - GAP && lane < x + width + GAP;
}

function isBetween(y: number, height: number, from: Point, to: Point): boolean {
  return y < Math.max(from.y, to.y) - TURN && y + height > Math.min(from.y, to.y) + TURN;
}

/** `leaving` and `arriving` are 1 for downwards and -1 for upwards. */
function curve(from: Point, to: Point, leaving = 1, arriving = 1): Curve {
  const reach = leaving === arriving ? Math.abs(to.y - from.y) * 0.6 : TURN * 0.8;
  return [from, { x: from.x, y: from.y + leaving * reach }, { x: to.x, y: to.y - arriving * reach }, to];
}

function along(x: number, from: Point, to: Point): Curve[] {
  const direction = to.y > from.y ? 1 : -1;
  const turn = direction > 0 ? Math.min(TURN, (to.y - from.y) / 2) : 0;
  const [enter, leave] = [
    { x, y: from.y + turn },
    { x, y: to.y - turn },
  ];
  return [curve(from, enter, 1, direction), curve(enter, leave, direction, direction), curve(leave, to, direction, 1)];
}
