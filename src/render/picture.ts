// What a drawing shows, whatever its format.
import { BLOCK_WIDTH, insetOf } from "../playbook/canvas.ts";
import { branchLabels, describeBlock, displayName } from "../playbook/describe.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import type { Mark } from "./marks.ts";

export interface Shape {
  /** The block's id. */
  id: string;
  type: string;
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

export { MARKS as MARK_COLOURS } from "./marks.ts";

export function pictureOf(title: string, playbook: Playbook, marks?: Marks): Picture {
  const graph = new Graph(playbook);
  const shapes = new Map(graph.blocks.map((block) => [block.id, shapeOf(block, marks?.blockMarks.get(block.id))]));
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
    name: oneLine(displayName(block).replaceAll("_", " ")),
    detail: oneLine(describeBlock(block)),
    x: onCanvas(block.x) + BLOCK_WIDTH / 2 - insetOf(block),
    y: onCanvas(block.y),
    mark,
  };
}

/** Far enough out, floating point can no longer tell one box from the next. */
function onCanvas(position: Block["x"]): number {
  return Math.max(-1e7, Math.min(1e7, position ?? 0));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
