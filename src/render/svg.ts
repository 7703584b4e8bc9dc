// A picture as SVG. It uses attributes and no style sheet, because wikis strip those.

import { printable } from "../platform/terminal.ts";
import { type Box, Canvas, type Curve, pointsOn } from "./geometry.ts";
import { widthOf, wrap } from "./lettering.ts";
import { lookOf } from "./looks.ts";
import { MARKS } from "./marks.ts";
import { escaped, SIGNATURE } from "./markup.ts";
import { COLOURS } from "./palette.ts";
import { type Arrow, isTerminal, type Picture, type Shape } from "./picture.ts";

const BLOCK = { width: 226, height: 78, padding: 12 };
const TERMINAL = { width: 120, height: 40 };
const LABEL = { width: 190, height: 20, size: 11 };
const MARGIN = 28;
const { ink: INK, muted: MUTED, line: LINE, paper: PAPER } = COLOURS;

export function svgOf({ title, shapes, arrows }: Picture): string {
  const canvas = new Canvas();
  // What was removed makes way for what is there now.
  const rank = ({ mark }: Shape) => (mark === "removed" ? 1 : 0);
  const boxes = new Map<Shape, Box>();
  for (const shape of shapes.toSorted((a, b) => rank(a) - rank(b) || a.x - b.x || a.y - b.y)) {
    const { width, height } = isTerminal(shape) ? TERMINAL : BLOCK;
    boxes.set(shape, canvas.place({ x: Math.round(shape.x - width / 2), y: Math.round(shape.y), width, height }));
  }
  const routes = [...routesOf(arrows, boxes, canvas)];
  const lines = routes.map(([arrow, route]) => line(arrow, route, arrow.label && label(arrow, route, canvas)));

  const corners = canvas.boxes.flatMap((box) => [box, { x: box.x + box.width, y: box.y + box.height }]);
  const points = [...corners, ...routes.flatMap(([, route]) => route.flat())];
  const [left, width] = extent(points.map(({ x }) => x));
  const [top, height] = extent(points.map(({ y }) => y));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${width} ${height}" width="${width}" height="${height}" role="group" font-family="system-ui, Helvetica, Arial, sans-serif">`,
    `<!-- ${SIGNATURE} -->`,
    `<title>${escaped(title)}</title>`,
    `<rect class="paper" x="${left}" y="${top}" width="${width}" height="${height}" fill="${PAPER}"/>`,
    ...lines,
    ...shapes.map((shape) => block(shape, boxes.get(shape) as Box)),
    "</svg>",
  ].join("\n");
}

function extent(values: number[]): [start: number, length: number] {
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0)) as [
    number,
    number,
  ];
  return [Math.floor(low - MARGIN), Math.ceil(high - low + 2 * MARGIN)];
}

/** The arrows of a block leave side by side, in the order of their targets, so that they do not cross. */
function routesOf(arrows: Arrow[], boxes: Map<Shape, Box>, canvas: Canvas): Map<Arrow, Curve[]> {
  const middle = (shape: Shape) => {
    const box = boxes.get(shape) as Box;
    return { ...box, x: box.x + box.width / 2 };
  };
  const totals = new Map<Shape, number>();
  for (const { from } of arrows) totals.set(from, (totals.get(from) ?? 0) + 1);
  const drawn = new Map<Shape, number>();
  const routes = new Map<Arrow, Curve[]>();
  for (const arrow of arrows.toSorted((a, b) => middle(a.to).x - middle(b.to).x)) {
    const [from, to] = [middle(arrow.from), middle(arrow.to)];
    const [at, total] = [drawn.get(arrow.from) ?? 0, totals.get(arrow.from) ?? 1];
    drawn.set(arrow.from, at + 1);
    const offset = (at - (total - 1) / 2) * Math.min(36, (from.width - 40) / total);
    routes.set(arrow, canvas.route({ x: from.x + offset, y: from.y + from.height }, { x: to.x, y: to.y - 8 }));
  }
  return routes;
}

function line({ from, to, label: text, mark }: Arrow, route: Curve[], label: string): string {
  const colour = mark ? MARKS[mark].line : LINE;
  const spots = route.map((curve) => curve.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`));
  const path = `M${spots[0]?.[0]}${spots.map((curve) => `C${curve.slice(1).join(" ")}`).join("")}`;
  const stroke = `stroke="${colour}" stroke-width="${mark ? 2.5 : 1.5}"${mark === "removed" ? ' stroke-dasharray="6 4"' : ""}`;
  const name = [`${from.name} to ${to.name}`, text, mark && MARKS[mark].word].filter(Boolean).join(", ");
  return `<g data-from="${escaped(from.id)}" data-to="${escaped(to.id)}"${mark ? ` data-mark="${mark}"` : ""} role="img"><title>${escaped(name)}</title><path class="line" d="${path}" fill="none" ${stroke}/><path d="M${spots.at(-1)?.[3]}h-5l5 8 5-8z" fill="${colour}"/>${label}</g>`;
}

/** On its arrow where there is room, a little way along, so that the labels of one block's branches have parted. */
function label({ label: text, mark }: Arrow, route: Curve[], canvas: Canvas): string {
  const [shown = ""] = wrap(printable(text), LABEL.size, LABEL.width, 1);
  const width = Math.ceil(widthOf(shown, LABEL.size)) + 8;
  const spots = pointsOn(route).map(({ x, y }) => ({
    x: Math.round(x - width / 2),
    y: Math.round(y - LABEL.height / 2),
    width,
    height: LABEL.height,
  }));
  const start = Math.min(14, spots.length >> 1);
  const onArrow = [...spots.slice(start), ...spots.slice(0, start).reverse()];
  const beside = [-1, 1].flatMap((side) => onArrow.map((spot) => ({ ...spot, x: spot.x + side * ((width >> 1) - 6) })));
  const { x, y } = canvas.place([...onArrow, ...beside].find((spot) => canvas.isFree(spot)) ?? (onArrow[0] as Box));
  const colour = mark ? MARKS[mark].line : MUTED;
  return [
    '<g class="label">',
    `<rect x="${x}" y="${y}" width="${width}" height="${LABEL.height}" rx="10" fill="${COLOURS.quiet}" stroke="${mark ? colour : COLOURS.faint}"/>`,
    `${lettering(shown, x + width / 2, y + 14, LABEL.size, colour, 'text-anchor="middle"')}</g>`,
  ].join("");
}

function block(shape: Shape, box: Box): string {
  const { id, name, detail, mark } = shape;
  const { line: stroke, fill } = mark ? MARKS[mark] : { line: LINE, fill: isTerminal(shape) ? COLOURS.quiet : PAPER };
  const outline = `stroke="${stroke}" stroke-width="${mark ? 2.5 : 1}"${mark === "removed" ? ' stroke-dasharray="6 4"' : ""}`;
  const radius = isTerminal(shape) || shape.type === "decision" || shape.type === "filter" ? 20 : 6;
  return [
    `<g data-block="${escaped(id)}" data-type="${escaped(shape.type)}"${mark ? ` data-mark="${mark}"` : ""} role="img"><title>${escaped(detail ? `${name}: ${detail}` : name)}${mark ? ` (${MARKS[mark].word})` : ""}</title>`,
    `<rect class="box" x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}" rx="${radius}" fill="${fill}" ${outline}/>`,
    ...(isTerminal(shape)
      ? [lettering(name, box.x + box.width / 2, box.y + 25, 14, INK, 'text-anchor="middle"')]
      : wordsOf(shape, box)),
    "</g>",
  ].join("");
}

/** The type, then three lines for the name and what the block does. A mark is also a word, for those who see no colour. */
function wordsOf({ type, name, detail, mark }: Shape, { x, y, width }: Box): string[] {
  const [left, room] = [x + BLOCK.padding, width - 2 * BLOCK.padding];
  const { caption = wrap(printable(type), 10, room / 2, 1)[0] ?? "", colour = MUTED } = lookOf(type);
  const names = wrap(printable(name), 14, room, 2);
  const details = wrap(printable(detail), 11, room, 3 - Math.max(1, names.length));
  return [
    lettering(caption, left, y + 17, 10, colour, 'font-weight="bold"'),
    mark
      ? lettering(MARKS[mark].word, left + room, y + 17, 10, MARKS[mark].line, 'font-weight="bold" text-anchor="end"')
      : "",
    ...names.map((text, at) => lettering(text, left, y + 35 + 17 * at, 14, INK)),
    ...details.map((text, at) => lettering(text, left, y + 34 + 17 * names.length + 15 * at, 11, MUTED)),
  ];
}

function lettering(text: string, x: number, y: number, size: number, colour: string, more = ""): string {
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${colour}"${more && ` ${more}`}>${escaped(text)}</text>`;
}
