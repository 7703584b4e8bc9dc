// The way that a run took, drawn on its playbook.
import { functionName, isBranching } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import type { Mark } from "../marks.ts";
import { pictureOf } from "../picture.ts";
import type { BlockDetails } from "./block.ts";
import { type Content, type Html, html } from "./html.ts";
import { badge } from "./parts.ts";
import { anchorOf, type Panel, viewerOf } from "./viewer.ts";

/** A playbook, ready to be drawn. */
export interface Drawn {
  name: string;
  playbook: Playbook;
  /** By the block's id. */
  details: Map<string, BlockDetails>;
}

/** A block that the run came to. */
export interface Visit {
  /** The name of its function. */
  block: string;
  notes: Content;
  /** After `failed`, as when an action fails, the run goes on from the block. After the others it does not. */
  outcome?: "failed" | "raised" | "stalled" | "waiting" | "never ran";
  /** The line of the `.py` that raised. */
  line?: number;
}

export interface Path {
  /** In the order of the run. */
  visits: Visit[];
  /** The branches that were taken, counted from 1 in their block. Absent if they are not known. */
  branches?: { block: string; branch: number }[];
  intro?: Content;
  key: string;
}

const OUTCOMES: Record<NonNullable<Visit["outcome"]>, [Mark, Html]> = {
  failed: ["failed", badge("failed", "bad")],
  raised: ["failed", badge("raised an exception", "bad")],
  stalled: ["stalled", badge("ended silently", "warn")],
  waiting: ["taken", badge("waiting", "warn")],
  "never ran": ["stalled", badge("never ran", "warn")],
};

export function pathOf({ name, playbook, details }: Drawn, { visits, branches, intro, key }: Path): Html {
  const graph = new Graph(playbook);
  const visited = new Map<Block | undefined, Visit>(visits.map((visit) => [graph.named(visit.block), visit]));
  const wentOn = (block: Block) => visited.has(block) && (visited.get(block)?.outcome ?? "failed") === "failed";
  const isTaken = (source: Block, edge: Edge) => {
    const target = graph.block(edge.targetNode) as Block;
    if (!wentOn(source) || !visited.has(target)) return false;
    if (!isBranching(source)) return true;
    // Without a record of branches, one is known to be taken only if the run had no other way there.
    if (!branches) return target.type !== "end" && graph.predecessors(target).filter(wentOn).length === 1;
    return branches.some(({ block, branch }) => block === functionName(source) && branchesOf(edge).includes(branch));
  };

  const blockMarks = new Map<string, Mark>();
  const edgeMarks = new Map<Edge, Mark>();
  for (const block of graph.blocks) {
    const visit = visited.get(block);
    blockMarks.set(block.id, !visit ? "not-taken" : visit.outcome ? OUTCOMES[visit.outcome][0] : "taken");
    for (const edge of graph.edgesFrom(block)) edgeMarks.set(edge, isTaken(block, edge) ? "taken" : "not-taken");
  }
  const inOrder = new Set([...visited.keys(), ...graph.blocks].flatMap((block) => block ?? []));
  const panels = [...inOrder].map((block): Panel => {
    const visit = visited.get(block);
    return {
      id: block.id,
      notes: visit && html`${visit.notes}`,
      status: visit?.outcome && OUTCOMES[visit.outcome][1],
      details: details.get(block.id),
      markedLines: visit?.line === undefined ? undefined : [visit.line],
    };
  });
  const offGraph = visits.filter(({ block }) => !graph.named(block));
  const picture = pictureOf(name, playbook, { blockMarks, edgeMarks });
  return viewerOf({ picture, panels, intro: [intro, visitsOf(offGraph)], key, noun: "step" });
}

/** For what has no place on a graph, such as global code. */
export function visitsOf(visits: Visit[]): Content {
  return visits.map(({ block, notes }) => html`<h3>${block || "global code"}</h3>${notes}`);
}

/** The name of a block, which chooses it in the picture if it is there. */
export function linkToBlock(name: string, playbook: Playbook | undefined, key: string): Html {
  const block = playbook && new Graph(playbook).named(name);
  return block ? html`<a href="#${anchorOf(key, block.id)}">${name}</a>` : html`<b>${name}</b>`;
}

/** Counted from 1. */
export function branchesOf(edge: Edge): number[] {
  return (edge.conditions ?? []).map(({ index }) => (index ?? 0) + 1);
}
