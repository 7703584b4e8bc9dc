// Places boxes, labels and arrows. Labels are boxes in rows of their own and arrows turn only between rows, so nothing is covered.
import { grouped } from "../platform/grouped.ts";
import { type Box, clamp, type Point, type Size, type Spot, Strip, takeNearest } from "./geometry.ts";
import { type Course, coursesOf, type Leg, laneFor, type Run, tracksOf } from "./routing.ts";
import { type Link, middlesOf, type Node, rowsOf } from "./rows.ts";

export interface Route {
  /** The corners from the bottom of one box to the top of the next: to the target, or to the label and on from there. */
  legs: Point[][];
  label?: Box;
}

/** The room in a gap above its first track, between tracks, and below its last for a label or for an arrow's head. */
const GAP = { above: 18, track: 12, beforeLabel: 14, beforeBlock: 26 };
/** A label stays this near to the block whose branch it names. */
const LABEL_REACH = 280;

export function arrange(nodes: Node[], links: Link[]): { boxes: Box[]; routes: Route[] } {
  const { strips, spots } = placeNodes(nodes, links);
  const direct = links.map(({ from, to, kind }) => ({ from: spots.get(from), to: spots.get(to), kind }) as Leg);
  const labels = placeLabels(direct, links, strips);
  const ways = direct.map((leg) => {
    const label = labels.get(leg);
    return label
      ? [
          { from: leg.from, to: label },
          { ...leg, from: label },
        ]
      : [leg];
  });
  const runs = new Map([...coursesOf(ways.flat(), strips)].map(([leg, course]) => [leg, runsOf(leg, course)]));
  const tracks = tracksOf([...runs.values()].flatMap(({ turns }) => turns));
  const tops = topsOf(strips.length, [...spots.values()], [...labels.values()], tracks);

  const boxOf = ({ strip, middle, width, height }: Spot) => ({
    x: middle - width / 2,
    y: tops[strip] ?? 0,
    width,
    height,
  });
  const pointsOf = (leg: Leg): Point[] => {
    const { exit, entry, turns } = runs.get(leg) as Course & { turns: Run[] };
    const corners = turns.flatMap((run) => {
      const y = (tops[run.strip] ?? 0) + GAP.above + GAP.track * (tracks.get(run) ?? 0);
      return [run.from, run.to].map((x) => ({ x, y }));
    });
    return [{ x: exit, y: boxOf(leg.from).y + leg.from.height }, ...corners, { x: entry, y: boxOf(leg.to).y }];
  };
  return {
    boxes: nodes.map((node) => boxOf(spots.get(node) as Spot)),
    routes: ways.map((legs) => ({ legs: legs.map(pointsOf), label: legs[1] && boxOf(legs[1].from) })),
  };
}

/** Below a row whose arrows have labels, it leaves a row for those. */
function placeNodes(nodes: Node[], links: Link[]): { strips: Strip[]; spots: Map<Node, Spot> } {
  const labelled = new Set(links.flatMap(({ from, label }) => (label ? from : [])));
  const middles = middlesOf(nodes);
  const [strips, spots] = [[new Strip()], new Map<Node, Spot>()];
  for (const row of rowsOf(nodes, links)) {
    const strip = new Strip();
    for (const node of row.sort((a, b) => Number(a.yields ?? 0) - Number(b.yields ?? 0) || a.x - b.x)) {
      const { width, height } = node;
      spots.set(node, {
        strip: strips.length,
        middle: takeNearest(strip, middles.get(node) ?? 0, width),
        width,
        height,
      });
    }
    strips.push(strip, new Strip());
    if (row.some((node) => labelled.has(node))) strips.push(new Strip(), new Strip());
  }
  return { strips, spots };
}

/** Each goes where its arrow would pass anyway. Those of the shortest arrows choose first. */
function placeLabels(legs: Leg[], links: Link[], strips: Strip[]): Map<Leg, Spot> {
  const arriving = grouped(legs, ({ to }) => to);
  const wishes = legs.flatMap((leg, at) => {
    const [{ from, to }, size] = [leg, links[at]?.label];
    if (!size) return [];
    const isNext = to.strip - from.strip === 4;
    const lane = isNext ? to.middle : laneFor(leg, to.middle, strips);
    const wanted = isNext && arriving.get(to)?.length === 1 ? lane : clamp(lane, from.middle, LABEL_REACH);
    return { leg, size, wanted, distance: Math.abs(to.strip - from.strip - 4) };
  });
  const spotOf = ({ from }: Leg, size: Size, wanted: number) => {
    const strip = from.strip + 2;
    return { ...size, strip, middle: takeNearest(strips[strip] as Strip, wanted, size.width) };
  };
  wishes.sort((a, b) => a.distance - b.distance);
  return new Map(wishes.map(({ leg, size, wanted }) => [leg, spotOf(leg, size, wanted)]));
}

function runsOf({ from, to }: Leg, course: Course): Course & { turns: Run[] } {
  const turns = [
    { strip: from.strip + 1, from: course.exit, to: course.lane },
    { strip: to.strip - 1, from: course.lane, to: course.entry },
  ];
  return { ...course, turns: turns.filter((run) => run.from !== run.to) };
}

/** A row is as high as its highest box, and a gap as its tracks need. */
function topsOf(count: number, blocks: Spot[], labels: Spot[], tracks: Map<Run, number>): number[] {
  const heights = new Array<number>(count).fill(0);
  const raise = (strip: number, height: number) => {
    heights[strip] = Math.max(heights[strip] ?? 0, height);
  };
  for (const { strip, height } of [...blocks, ...labels]) raise(strip, height);
  for (const [{ strip }, track] of tracks) raise(strip, GAP.track * track);
  const labelRows = new Set(labels.map(({ strip }) => strip));
  let top = 0;
  return heights.map((height, strip) => {
    const padding = strip % 2 === 1 ? 0 : GAP.above + (labelRows.has(strip + 1) ? GAP.beforeLabel : GAP.beforeBlock);
    top += height + padding;
    return top - height - padding;
  });
}
