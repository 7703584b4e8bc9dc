// The three-way merge of the edges that leave one block.

import { conditionsOf } from "../../playbook/blocks.ts";
import { describeCondition } from "../../playbook/conditions.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { targetName } from "../graph-diff.ts";
import { NO_BRANCH, routesOf } from "../routes.ts";
import { setAt } from "../values.ts";
import { branchName } from "../wording.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Three } from "./conflict.ts";
import { mergeSets, undisputed } from "./sequences.ts";

/** Blocks that decide whether, or on what, the next block runs. A parallel path would get around them. */
const GUARDS = new Set(["decision", "filter", "prompt"]);

/** Whether a branch number means another condition in `after` than it did in `before`. */
export function isShifted(before: Block | undefined, after: Block | undefined, branch: number): boolean {
  const [was, all] = [conditionsOf(before)[branch], conditionsOf(after)];
  const now = all[branch];
  if (!was || !now) return was !== undefined;
  const meaning = describeCondition(was);
  if (meaning === describeCondition(now)) return false;
  return was.type === "else" || now.type === "else" || all.some((other) => describeCondition(other) === meaning);
}

/** `block` is the merged block. Its conditions are replaced if they have to follow one side's edges. */
export function mergeEdges(
  block: Block,
  edges: Three<Edge[]>,
  playbooks: Three<Playbook>,
  resolver: ConflictResolver,
): Edge[] {
  const blocks = eachOf(playbooks, ({ coa }) => coa.data.nodes[block.id]);
  const routes = eachOf(edges, routesOf);
  const targetsOf = (branch: number) => eachOf(routes, (route) => route.get(branch) ?? []);

  for (const side of blocks.base ? SIDES : []) {
    const isLost = ([branch, targets]: [number, string[]]) =>
      isShifted(blocks[side], block, branch) && targets.some((target) => !targetsOf(branch).base.includes(target));
    if (![...routes[side]].some(isLost)) continue;
    const message = `${side} connected a branch, and ${otherSide(side)} removed or reordered the conditions`;
    const winner = resolver.decide(block, ["conditions"], message);
    setAt(block, ["data", "conditions"], conditionsOf(blocks[winner]));
    return edges[winner];
  }
  const side = undisputed(edges);
  if (side) return edges[side];

  const nodes = { ...playbooks.theirs.coa.data.nodes, ...playbooks.ours.coa.data.nodes };
  const branchesByTarget = new Map<string, number[]>();
  for (const branch of [...new Set([...routes.ours.keys(), ...routes.theirs.keys()])].sort((a, b) => a - b)) {
    const targets = targetsOf(branch);
    const { items, added, replaced } = mergeSets(targets);
    // Two blocks that were put into one edge can both run. Two ways of redirecting or guarding it cannot both hold.
    const skipsSomething = replaced.some((id) => nodes[id]?.type !== "end");
    const clashes = (id: string) =>
      id in playbooks.base.coa.data.nodes || (skipsSomething && GUARDS.has(nodes[id]?.type ?? ""));
    const [ours, theirs] = SIDES.map((side) =>
      added[side].map((id) => targetName(id, playbooks.ours, playbooks.theirs)).join(", "),
    );
    const message = `${branchName(block, branch) || "it "}goes to ${ours} in ours, and to ${theirs} in theirs`;
    const isDisputed = replaced.length > 0 && [...added.ours, ...added.theirs].some(clashes);
    const path = branch === NO_BRANCH ? ["next"] : ["next", branch + 1];
    for (const target of isDisputed ? targets[resolver.decide(block, path, message)] : items)
      branchesByTarget.set(target, [...(branchesByTarget.get(target) ?? []), branch]);
  }
  return [...branchesByTarget].map(([target, branches]) => {
    const known = [...edges.ours, ...edges.theirs].filter(({ targetNode }) => targetNode === target);
    const conditions = branches.flatMap(
      (branch) => known.flatMap((edge) => edge.conditions ?? []).find(({ index }) => index === branch) ?? [],
    );
    return { ...(known[0] as Edge), ...(conditions.length > 0 && { conditions }) };
  });
}
