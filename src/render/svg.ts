// A picture as SVG. It uses attributes and no style sheet, because wikis strip those. Its classes and data are for pages.
import { printable } from "../platform/terminal.ts";
import { arrange, type Route } from "./arrange.ts";
import type { Box, Point, Size } from "./geometry.ts";
import { widthOf, wrap } from "./lettering.ts";
import { lookOf } from "./looks.ts";
import { MARKS, type Mark } from "./marks.ts";
import { escaped, SIGNATURE } from "./markup.ts";
import { COLOURS } from "./palette.ts";
import { type Arrow, isTerminal, type Picture, type Shape } from "./picture.ts";
import type { Node } from "./rows.ts";

const BLOCK = { width: 226, padding: 12, caption: 27 };
const TERMINAL = { width: 120, height: 36 };
const LABEL = { width: 170, least: 52, padding: 7, sign: 16 };
/** The size of each kind of text, and the height of its lines. */
const [NAME, SMALL] = [
  { size: 14, line: 17 },
  { size: 11, line: 14 },
];
const [MARGIN, CORNER, HEAD] = [24, 9, 8];

/** Text in lines, and the size of the box around it. */
interface Face extends Size {
  lines: string[];
}

type BlockFace = Face & Node & { details: string[] };
type LabelFace = Face & { sign?: Mark };

export function svgOf({ title, shapes, arrows }: Picture): string {
  const faces = new Map(shapes.map((shape) => [shape, faceOf(shape)]));
  const links = arrows.map((arrow) => ({
    from: faces.get(arrow.from) as Node,
    to: faces.get(arrow.to) as Node,
    label: labelOf(arrow),
    kind: arrow.mark,
  }));
  const { boxes, routes } = arrange([...faces.values()], links);

  const points = [...boxes, ...routes.flatMap(({ label }) => label ?? [])]
    .flatMap((box): Point[] => [box, { x: box.x + box.width, y: box.y + box.height }])
    .concat(routes.flatMap(({ legs }) => legs.flat()));
  const [left, width] = extent(points.map(({ x }) => x));
  const [top, height] = extent(points.map(({ y }) => y));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${width} ${height}" width="${width}" height="${height}" font-family="system-ui, Helvetica, Arial, sans-serif">`,
    `<!-- ${SIGNATURE} -->`,
    `<title>${escaped(title)}</title>`,
    `<rect class="paper" x="${left}" y="${top}" width="${width}" height="${height}" fill="${COLOURS.paper}"/>`,
    ...arrows.map((arrow, at) => arrowGroup(arrow, routes[at] as Route, links[at]?.label)),
    ...[...faces].map(([shape, face], at) => blockGroup(shape, face, boxes[at] as Box)),
    "</svg>",
  ].join("\n");
}

function extent(values: number[]): [start: number, length: number] {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  return [Math.floor(low - MARGIN), Math.ceil(high - low + 2 * MARGIN)];
}

/** A block grows to hold its whole name. What was removed makes way for what is there now. */
function faceOf(shape: Shape): BlockFace {
  const { x, y, name, detail, mark } = shape;
  const room = BLOCK.width - 2 * BLOCK.padding;
  const place = { x, y, yields: mark === "removed" };
  const lines = wrap(printable(name), NAME.size, room);
  if (isTerminal(shape) && widthOf(name, NAME.size) < TERMINAL.width)
    return { ...place, ...TERMINAL, lines, details: [] };
  const details = wrap(printable(detail), SMALL.size, room, 2);
  const height = BLOCK.caption + NAME.line * lines.length + SMALL.line * details.length + 5;
  return { ...place, width: BLOCK.width, height, lines, details };
}

/** An arrow's mark needs no sign where a block at its end has the same one. */
function labelOf({ from, to, label, mark }: Arrow): LabelFace | undefined {
  const isImplied = !mark || MARKS[mark].isCommon || (!label && (from.mark === mark || to.mark === mark));
  const sign = isImplied ? undefined : mark;
  const lines = wrap(printable(label || (sign ? MARKS[sign].word : "")), SMALL.size, LABEL.width, 3);
  if (lines.length === 0) return undefined;
  const text = Math.max(...lines.map((line) => widthOf(line, SMALL.size))) + (sign ? LABEL.sign : 0);
  const width = Math.max(LABEL.least, 2 * Math.ceil(text / 2 + LABEL.padding));
  return { lines, sign, width, height: SMALL.line * lines.length + 6 };
}

function arrowGroup({ from, to, label, mark }: Arrow, route: Route, face: LabelFace | undefined): string {
  const look = mark && MARKS[mark];
  const name = [`${from.name} to ${to.name}`, label, look?.word].filter(Boolean).join(", ");
  const last = route.legs.at(-1) ?? [];
  const tip = last.at(-1) as Point;
  const path = route.legs
    .with(-1, last.with(-1, { x: tip.x, y: tip.y - HEAD }))
    .map(pathThrough)
    .join("");
  return [
    `<g data-from="${escaped(from.id)}" data-to="${escaped(to.id)}"${markData(mark)}><title>${escaped(name)}</title>`,
    `<path class="line" d="${path}" fill="none" ${strokeOf(mark, COLOURS.line, 1.5)}/>`,
    `<path d="M${tip.x} ${tip.y}l-5 -${HEAD + 1}h10z" fill="${look?.line ?? COLOURS.line}"/>`,
    face && route.label ? labelGroup(face, route.label, mark) : "",
    "</g>",
  ].join("");
}

/** Corners are rounded, which tells a join from a crossing. */
function pathThrough(points: Point[]): string {
  const steps = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    const radius = Math.min(CORNER, ...[before, after].map(({ x, y }) => Math.abs(x - point.x + y - point.y) >> 1));
    const towards = ({ x, y }: Point) =>
      `${point.x + radius * Math.sign(x - point.x)} ${point.y + radius * Math.sign(y - point.y)}`;
    return `L${towards(before)}Q${point.x} ${point.y} ${towards(after)}`;
  });
  return steps.join("");
}

function labelGroup({ lines, sign }: LabelFace, box: Box, mark: Mark | undefined): string {
  const colour = mark && MARKS[mark].line;
  const middle = box.x + (box.width + (sign ? LABEL.sign : 0)) / 2;
  return [
    `<g class="label" text-anchor="middle"><rect ${placeOf(box)} rx="10" fill="${mark ? MARKS[mark].fill : COLOURS.quiet}" stroke="${colour ?? COLOURS.faint}"/>`,
    sign ? signOf(sign, { x: box.x + LABEL.padding + 6, y: box.y + box.height / 2 }, MARKS[sign].line) : "",
    ...lines.map((text, at) =>
      lettering(text, middle, box.y + SMALL.line * (at + 1), SMALL.size, colour ?? COLOURS.muted),
    ),
    "</g>",
  ].join("");
}

function blockGroup(shape: Shape, face: BlockFace, box: Box): string {
  const { id, type, name, detail, mark } = shape;
  const isPill = box.width === TERMINAL.width;
  const radius = isPill || type === "decision" || type === "filter" ? TERMINAL.height / 2 : 6;
  const fill = mark ? MARKS[mark].fill : isPill ? COLOURS.quiet : COLOURS.card;
  const title = `${name}${detail && `: ${detail}`}${mark ? ` (${MARKS[mark].word})` : ""}`;
  return [
    `<g data-block="${escaped(id)}" data-type="${escaped(type)}"${markData(mark)}><title>${escaped(title)}</title>`,
    `<rect class="box" ${placeOf(box)} rx="${radius}" fill="${fill}" ${strokeOf(mark, COLOURS.line, 1)}/>`,
    ...(isPill
      ? [lettering(name, box.x + box.width / 2, box.y + 23, NAME.size, COLOURS.ink, 'text-anchor="middle"')]
      : wordsOf(shape, face, box)),
    mark ? badge(mark, { x: box.x + box.width - 17, y: box.y + (isPill ? box.height / 2 : 15) }) : "",
    "</g>",
  ].join("");
}

/** The type and the mark, then the name and what the block does. */
function wordsOf({ type, mark }: Shape, { lines, details }: BlockFace, { x, y, width }: Box): string[] {
  const [left, top] = [x + BLOCK.padding, y + BLOCK.caption];
  const { caption = wrap(printable(type), 10, width / 2, 1)[0] ?? "", colour = COLOURS.muted } = lookOf(type);
  const below = top + NAME.line * lines.length;
  return [
    lettering(caption, left, y + 18, 10, colour, 'font-weight="bold"'),
    mark
      ? lettering(
          MARKS[mark].word,
          x + width - 29,
          y + 18,
          10,
          MARKS[mark].line,
          'font-weight="bold" text-anchor="end"',
        )
      : "",
    ...lines.map((text, at) => lettering(text, left, top + 10 + NAME.line * at, NAME.size, COLOURS.ink)),
    ...details.map((text, at) => lettering(text, left, below + 9 + SMALL.line * at, SMALL.size, COLOURS.muted)),
  ];
}

function badge(mark: Mark, { x, y }: Point): string {
  return `<circle cx="${x}" cy="${y}" r="8" fill="${MARKS[mark].line}"/>${signOf(mark, { x, y }, COLOURS.paper)}`;
}

function signOf(mark: Mark, { x, y }: Point, colour: string): string {
  return `<path class="sign" d="M${x} ${y}${MARKS[mark].sign}" fill="none" stroke="${colour}" stroke-width="1.8" stroke-linecap="round"/>`;
}

function markData(mark: Mark | undefined): string {
  return mark ? ` data-mark="${mark}"` : "";
}

function strokeOf(mark: Mark | undefined, plainColour: string, plainWidth: number): string {
  const { line = plainColour, width = plainWidth, dashes } = mark ? MARKS[mark] : {};
  return `stroke="${line}" stroke-width="${width}"${dashes ? ` stroke-dasharray="${dashes}"` : ""}`;
}

function placeOf({ x, y, width, height }: Box): string {
  return `x="${x}" y="${y}" width="${width}" height="${height}"`;
}

function lettering(text: string, x: number, y: number, size: number, colour: string, more = ""): string {
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${colour}"${more && ` ${more}`}>${escaped(text)}</text>`;
}
