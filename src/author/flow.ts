// Edges as people give them: for each branch of a block, the blocks that it calls, in order.

import type { Condition } from "../playbook/conditions.ts";
import type { Block, Edge } from "../playbook/schema.ts";
import { edgeBetween } from "../refactor/rename.ts";
import type { Branch } from "./blocks/branching.ts";
import { listOf, oneOrList, type ShortBlock } from "./blocks/kind.ts";
import { filled } from "./patch.ts";

/** One list for each branch, or just one for a block that does not branch. */
export type Lanes<Target = string> = Target[][];

export function branchesOf(block: Block): (Condition & { conditionKey?: string | null })[] | undefined {
  return block.type === "filter" || block.type === "decision" ? (block.data.conditions ?? []) : undefined;
}

/** The target ids of a block's edges. */
export function lanesOf(block: Block, leaving: Edge[]): Lanes {
  const targets = (edges: Edge[]) => edges.map(({ targetNode }) => targetNode);
  const onBranch = (at: number) => leaving.filter(({ conditions }) => conditions?.some(({ index }) => index === at));
  return branchesOf(block)?.map((_, at) => targets(onBranch(at))) ?? [targets(leaving)];
}

/** One edge for each target, however many branches lead to it. Where the lanes leave the order open, `earlier` settles it. */
export function edgesFor(block: Block, lanes: Lanes, earlier: string[] = []): Edge[] {
  const branches = branchesOf(block);
  const members = lanes.map((lane) => new Set(lane));
  return interleave(members, earlier).map((target) => ({
    ...edgeBetween(block.id, target),
    ...filled({
      conditions: branches?.flatMap(({ conditionKey }, index) =>
        members[index]?.has(target) ? filled({ conditionKey, index }) : [],
      ),
    }),
  }));
}

/** One order of all targets that keeps the order within each lane, if there is one. */
function interleave(lanes: Set<string>[], earlier: string[]): string[] {
  if (lanes.length === 1) return [...(lanes[0] as Set<string>)];
  const waiting = lanes.map((lane) => new Set(lane));
  const headOf = (lane: Set<string>) => lane.values().next().value;
  const order: string[] = [];
  for (;;) {
    const heads = waiting.flatMap((lane) => headOf(lane) ?? []);
    const free = heads.filter((head) => waiting.every((lane) => !lane.has(head) || headOf(lane) === head));
    const chosen = earlier.find((target) => free.includes(target)) ?? free[0] ?? heads[0];
    if (chosen === undefined) return order;
    order.push(chosen);
    for (const lane of waiting) lane.delete(chosen);
  }
}

/** Each `next` of a short form, with its place. Undefined where it is left out. */
export function nextsOf(short: ShortBlock): { path: (string | number)[]; names?: string[] }[] {
  const lane = ({ next }: { next?: string | string[] }, ...path: (string | number)[]) => ({
    path: [...path, "next"],
    names: next === undefined ? undefined : listOf(next),
  });
  return (short.branches as Branch[] | undefined)?.map((branch, at) => lane(branch, "branches", at)) ?? [lane(short)];
}

export function withNexts(short: ShortBlock, names: Lanes): ShortBlock {
  const next = (at: number) => filled({ next: oneOrList(names[at]) });
  const branches = short.branches as Branch[] | undefined;
  return branches
    ? { ...short, branches: branches.map((branch, at) => ({ ...branch, ...next(at) })) }
    : { ...short, ...next(0) };
}
