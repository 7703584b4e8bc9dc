// What a drawing shows, whatever its format.
import { grouped } from "../platform/grouped.ts";
import { BLOCK_WIDTH, insetOf } from "../playbook/canvas.ts";
import { branchLabels, describeBlock, displayName } from "../playbook/describe.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import type { Mark } from "./marks.ts";

export interface Shape {
  /** The block's id. */
  id: string;
  type: string;
  /** No other shape's reads the same. */
  name: string;
  detail: string;
  /** The middle of its top side, on the editor's canvas. */
  x: number;
  y: number;
  mark?: Mark;
}

export interface Arrow {
  from: Shape;
  to: Shape;
  label: string;
  mark?: Mark;
}

export interface Picture {
  title: string;
  shapes: Shape[];
  arrows: Arrow[];
}

export interface Marks {
  blockMarks: ReadonlyMap<string, Mark>;
  edgeMarks: ReadonlyMap<Edge, Mark>;
}

const LONGEST_NAME = 140;

export function pictureOf(title: string, playbook: Playbook, marks?: Marks): Picture {
  const graph = new Graph(playbook);
  const shapes = new Map(graph.blocks.map((block) => [block.id, shapeOf(block, marks?.blockMarks.get(block.id))]));
  tellApart(graph.blocks, [...shapes.values()]);
  const arrows = graph.blocks.flatMap((block) =>
    graph.edgesFrom(block).map((edge) => ({
      from: shapes.get(block.id) as Shape,
      to: shapes.get(edge.targetNode) as Shape,
      label: oneLine(branchLabels(block, edge).join(", ")),
      mark: marks?.edgeMarks.get(edge),
    })),
  );
  const sendings = graph.blocks.flatMap((block) =>
    graph
      .dispatchers(block)
      .map(({ id }) => ({ from: shapes.get(block.id) as Shape, to: shapes.get(id) as Shape, label: "sent by" })),
  );
  return { title, shapes: [...shapes.values()], arrows: [...arrows, ...sendings] };
}

export function isTerminal({ type }: Shape): boolean {
  return type === "start" || type === "end";
}

function shapeOf(block: Block, mark: Mark | undefined): Shape {
  return {
    id: block.id,
    type: block.type,
    name: nameFrom(displayName(block)),
    detail: oneLine(describeBlock(block)),
    x: onCanvas(block.x) + BLOCK_WIDTH / 2 - insetOf(block),
    y: onCanvas(block.y),
    mark,
  };
}

/** A name too long for any box keeps both its ends, since names often differ only in the last word. */
export function nameFrom(text: string): string {
  const name = oneLine(text.replaceAll("_", " "));
  return name.length <= LONGEST_NAME ? name : `${name.slice(0, LONGEST_NAME - 41)}…${name.slice(-40)}`;
}

/** Blocks whose names read the same also show their functions' names or, failing that, a number. */
function tellApart(blocks: Block[], shapes: Shape[]): void {
  const asRead = (name: string) =>
    name
      .normalize("NFKC")
      .replace(/[\s\p{Cf}]/gu, "")
      .toLowerCase();
  const functionOf = new Map(shapes.map((shape, at) => [shape, nameFrom(blocks[at]?.data.functionName ?? "")]));
  const groups = grouped(shapes, ({ name }) => asRead(name));
  const used = new Set(groups.keys());
  for (const twins of groups.values()) {
    if (twins.length === 1) continue;
    const functionsDiffer = new Set(twins.map((shape) => functionOf.get(shape))).size === twins.length;
    let number = 0;
    for (const shape of twins) {
      let name = functionsDiffer ? `${shape.name} (${functionOf.get(shape)})` : shape.name;
      while (used.has(asRead(name))) name = `${shape.name} (${++number})`;
      used.add(asRead(name));
      shape.name = name;
    }
  }
}

/** Far enough out, floating point can no longer tell one box from the next. */
function onCanvas(position: Block["x"]): number {
  return Math.max(-1e7, Math.min(1e7, position ?? 0));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
