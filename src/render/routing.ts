// The way of an arrow: down out of its box, along the gap below, through the rows in a free lane, along a gap, and down again.
import { grouped } from "../platform/grouped.ts";
import { cheapest, clamp, freeAround, SPACING, type Spot, type Strip, takeNearest } from "./geometry.ts";

export interface Leg {
  from: Spot;
  to: Spot;
  kind?: string;
}

/** Where a leg's three upright parts are, from left to right. Neighbours are often the same. */
export interface Course {
  exit: number;
  lane: number;
  entry: number;
}

/** A level stretch in a gap, which all the legs that head for one upright share. */
export interface Run {
  strip: number;
  from: number;
  to: number;
}

/** What a turn costs, and what sharing a lane saves, in length. */
const [TURN, SHARING] = [40, 120];
/** Between arrows that meet one side of a box. */
const STEP = 28;

/** Legs run together only where they end at one box, so a line never shows a connection that is not there. */
export function coursesOf(legs: Leg[], strips: Strip[]): Map<Leg, Course> {
  const bundles = [...grouped(legs, ({ to }) => to)].flatMap(([to, arriving]) => {
    const kinds = grouped(
      arriving.sort((a, b) => a.from.middle - b.from.middle),
      ({ kind }) => kind,
    );
    return [...kinds.values()].map((bundle, at) => {
      const entry = takeNearest(strips[to.strip - 1] as Strip, to.middle + (at - (kinds.size - 1) / 2) * STEP);
      return { entry: clamp(entry, to.middle, reachAlong(to)), legs: bundle.sort((a, b) => spanOf(b) - spanOf(a)) };
    });
  });
  const courses = new Map<Leg, Course>();
  // Short legs choose first, so that long ones pass outside them. In a bundle the longest leads, and the rest may join it.
  for (const { entry, legs } of bundles.sort((a, b) => spanOf(a.legs[0] as Leg) - spanOf(b.legs[0] as Leg))) {
    const lanes = { down: new Set<number>(), up: new Set<number>() };
    for (const leg of legs) {
      const own = leg.to.strip > leg.from.strip ? lanes.down : lanes.up;
      const lane = laneFor(leg, entry, strips, own);
      if (!own.has(lane)) for (const strip of stripsOf(leg, strips)) strip.take(lane, 0);
      own.add(lane);
      courses.set(leg, { exit: lane, lane, entry });
    }
  }
  for (const [from, leaving] of grouped(legs, ({ from }) => from))
    spreadExits(
      from,
      leaving.map((leg) => courses.get(leg) as Course),
      strips[from.strip + 1] as Strip,
    );
  return courses;
}

/** The upright that takes a leg past the rows between its ends with the least detour and the fewest turns. */
export function laneFor(leg: Leg, entry: number, strips: Strip[], shared: ReadonlySet<number> = new Set()): number {
  if (leg.to.strip - leg.from.strip === 2) return entry;
  const { middle } = leg.from;
  const passed = stripsOf(leg, strips);
  const dropsStraight =
    leg.to.strip > leg.from.strip && !passed.slice(0, -1).some((strip) => strip.obstacleTo(entry, 0));
  return cheapest(
    [...shared, ...freeAround(passed, middle), ...(dropsStraight ? [entry] : [])],
    (x) =>
      Math.abs(x - middle) +
      Math.abs(x - entry) +
      (Math.abs(x - middle) > reachAlong(leg.from) ? TURN : 0) +
      (x === entry ? 0 : TURN) -
      (shared.has(x) ? SHARING : 0),
  );
}

/** The height of each run in its gap, counted from 0, so that runs neither overlap nor cross more than they must. */
export function tracksOf(runs: Run[]): Map<Run, number> {
  const tracks = new Map<Run, number>();
  for (const inGap of grouped(runs, ({ strip }) => strip).values()) {
    const shared = [...grouped(inGap, ({ to }) => to)].map(([to, joined]) => {
      const left = joined.reduce((least, { from }) => Math.min(least, from), to);
      const right = joined.reduce((most, { from }) => Math.max(most, from), to);
      return { joined, left, right, heading: right > to ? -1 : 1, start: right > to ? right : left, track: 0 };
    });
    // Of two that head the same way, the one that starts further along passes above.
    shared.sort((a, b) => a.heading - b.heading || a.heading * (b.start - a.start));
    for (const [at, run] of shared.entries()) {
      for (let earlier = 0; earlier < at; earlier += 1) {
        const other = shared[earlier] as typeof run;
        if (other.left < run.right + SPACING && run.left < other.right + SPACING)
          run.track = Math.max(run.track, other.track + 1);
      }
      for (const member of run.joined) tracks.set(member, run.track);
    }
  }
  return tracks;
}

/** A leg whose lane is under its box drops straight into it. The rest leave side by side, in the order of their lanes. */
function spreadExits(from: Spot, courses: Course[], gap: Strip): void {
  const reach = reachAlong(from);
  const step = Math.min(STEP, (2 * reach) / courses.length);
  for (const [at, course] of courses.sort((a, b) => a.lane - b.lane).entries()) {
    if (Math.abs(course.lane - from.middle) <= reach) continue;
    const wanted = Math.round(from.middle + (at - (courses.length - 1) / 2) * step);
    const free = freeAround([gap], wanted).filter((x) => Math.abs(x - from.middle) <= reach);
    course.exit = free.length > 0 ? cheapest(free, (x) => Math.abs(x - course.lane)) : wanted;
    gap.take(course.exit, 0);
  }
}

/** How far from its middle an arrow may meet a box, and keep off its rounded corners. */
function reachAlong({ width, height }: Spot): number {
  return Math.floor(width / 2 - Math.min(20, height / 2));
}

function spanOf({ from, to }: Leg): number {
  return Math.abs(to.strip - 1 - (from.strip + 1));
}

/** From the gap that a leg starts in to the one that it ends in, top first. */
function stripsOf(leg: Leg, strips: Strip[]): Strip[] {
  const top = Math.min(leg.from.strip + 1, leg.to.strip - 1);
  return strips.slice(top, top + spanOf(leg) + 1);
}
