// What is wrong with a finished SVG. It reads the markup alone and shares no code with the drawing, so it can judge it.
import { parseXml, XmlElement } from "@rgrove/parse-xml";

type Point = [x: number, y: number];
type Rectangle = { left: number; top: number; right: number; bottom: number };

export const FAULTS = [
  "arrow behind a block",
  "label on another arrow",
  "blocks that read the same",
  "boxes that overlap",
  "arrows to different blocks on one line",
  "arrow that misses its block or label",
] as const;

export function faultsIn(svg: string): [fault: (typeof FAULTS)[number], where: string][] {
  const groups = childrenOf(parseXml(svg).root as XmlElement, "g");
  const blocks = groups
    .filter(({ attributes }) => "data-block" in attributes)
    .map((group) => ({
      id: group.attributes["data-block"],
      title: titleOf(group),
      box: boxOf(group),
      name: nameOf(group),
    }));
  const arrows = groups
    .filter(({ attributes }) => "data-to" in attributes)
    .map((group) => {
      const [line, head] = childrenOf(group, "path").map(({ attributes }) => attributes.d);
      const [label] = childrenOf(group, "g");
      const { "data-from": from, "data-to": to } = group.attributes;
      const tip = (head.match(/-?[\d.]+/g) ?? []).slice(0, 2).map(Number) as Point;
      return { from, to, tip, title: titleOf(group), pieces: piecesOf(line), label: label && boxOf(label) };
    });
  const labels = arrows.flatMap(({ label, title }) => (label ? { box: label, title } : []));

  const faults: ReturnType<typeof faultsIn> = [];
  for (const arrow of arrows) {
    const crosses = (box: Rectangle) => arrow.pieces.some((piece) => overlap(piece, box));
    for (const { box, title } of blocks) if (crosses(box)) faults.push([FAULTS[0], `${arrow.title} / ${title}`]);
    for (const { box, title } of labels)
      if (box !== arrow.label && crosses(grown(box, 2))) faults.push([FAULTS[1], `${title} / ${arrow.title}`]);
    const near = (id: string) => grown(blocks.find((block) => block.id === id)?.box as Rectangle, 1);
    const isJoined =
      overlap(arrow.pieces[0], near(arrow.from)) && overlap(around(arrow.tip, arrow.tip), near(arrow.to));
    if (!isJoined || (arrow.label && !crosses(grown(arrow.label, 1)))) faults.push([FAULTS[5], arrow.title]);
  }
  for (const [a, b] of pairsOf(blocks)) if (a.name === b.name) faults.push([FAULTS[2], a.name]);
  for (const [a, b] of pairsOf([...blocks, ...labels]))
    if (overlap(a.box, b.box)) faults.push([FAULTS[3], `${a.title} / ${b.title}`]);
  for (const [a, b] of pairsOf(arrows))
    if (
      a.to !== b.to &&
      a.from !== b.from &&
      a.pieces.some((piece) => b.pieces.some((other) => runAlong(piece, other)))
    )
      faults.push([FAULTS[4], `${a.title} / ${b.title}`]);
  return faults;
}

/** The rectangle around each step of a path. A curve stays within that of its control points. */
function piecesOf(path: string): Rectangle[] {
  let at: Point = [0, 0];
  return [...path.matchAll(/([A-Za-z])([^A-Za-z]*)/g)].flatMap(([, command, text]) => {
    if (!"MLQC".includes(command)) throw new Error(`Cannot measure the path ${path}`);
    const points = [...text.matchAll(/(\S+) (\S+)/g)].map(([, x, y]): Point => [Number(x), Number(y)]);
    const piece = around(at, ...points);
    at = points.at(-1) as Point;
    return command === "M" ? [] : [piece];
  });
}

/** Two straight pieces that lie on one line for more than a crossing would. */
function runAlong(a: Rectangle, b: Rectangle): boolean {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  const areUpright = a.left === a.right && b.left === b.right;
  const areLevel = a.top === a.bottom && b.top === b.bottom;
  return (areUpright && across > -4 && down > 0) || (areLevel && down > -4 && across > 0);
}

function around(...points: Point[]): Rectangle {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

function grown({ left, top, right, bottom }: Rectangle, by: number): Rectangle {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxOf(group: XmlElement): Rectangle {
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
    Number(childrenOf(group, "rect")[0].attributes[name]),
  );
  return around([x, y], [x + width, y + height]);
}

/** The largest lettering on a block, however it is broken into lines. */
function nameOf(block: XmlElement): string {
  const texts = childrenOf(block, "text").filter(({ attributes }) => Number(attributes["font-size"]) > 12);
  return texts.map(({ text }) => text.replace(/\s/g, "").toLowerCase()).join("");
}

function titleOf(group: XmlElement): string {
  return childrenOf(group, "title")[0].text.slice(0, 80);
}

function childrenOf(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name);
}

function* pairsOf<Item>(items: Item[]): Generator<[Item, Item]> {
  for (const [at, item] of items.entries()) for (const other of items.slice(0, at)) yield [other, item];
}
