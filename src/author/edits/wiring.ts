// The edits that change edges.
import { isAction } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Block } from "../../playbook/schema.ts";
import { dropLooseDispatchers } from "../../refactor/dispatchers.ts";
import { shrinkBlock } from "../blocks/block.ts";
import type { Branch } from "../blocks/branching.ts";
import type { Draft } from "../draft.ts";
import { branchesOf } from "../flow.ts";
import { mistake, unknownName, within } from "../mistakes.ts";
import type { EditOf } from "./schema.ts";
import { setFields } from "./set.ts";

type BranchName = string | number | undefined;

/** The index of the lane that a branch's number or name means. */
function laneIndex(block: Block, branch: BranchName): number {
  const name = block.data.functionName;
  const branches = branchesOf(block);
  if (!branches) {
    if (branch === undefined) return 0;
    throw mistake(`${name} is neither a filter nor a decision, so it has no branches.`, "branch");
  }
  const spellings = branches.map(({ customName, type }, at) =>
    [String(at + 1), customName || [], type === "else" ? type : []].flat(),
  );
  if (branch === undefined) {
    if (branches.length === 1) return 0;
    throw mistake(`Say which branch of ${name}: ${spellings.map((names) => names.join(" or ")).join(", ")}.`, "branch");
  }
  const index = typeof branch === "number" ? branch - 1 : spellings.findIndex((names) => names.includes(branch));
  if (!branches[index]) throw mistake(unknownName("branch", branch, spellings.flat()), "branch");
  return index;
}

export function link(draft: Draft, source: Block, targets: Block[], branch: BranchName): void {
  if (source.type === "end") throw mistake("Nothing can follow End.");
  if (targets.includes(source)) throw mistake("A block cannot follow itself. To repeat it, give it a loop.");
  const from = branch === "else" ? withElse(draft, source) : source;
  const lanes = draft.lanes(from);
  lanes[laneIndex(from, branch)]?.push(...targets.map(({ id }) => id));
  draft.rewire(from, lanes);
}

/** A decision gets an else branch when something is connected to it. */
function withElse(draft: Draft, block: Block): Block {
  if (block.type !== "decision" || block.data.conditions?.some(({ type }) => type === "else")) return block;
  const branches = shrinkBlock(block, draft.editor).branches as Branch[] | undefined;
  setFields(draft, block, { branches: [...(branches ?? []), { else: true }] });
  return draft.named(block.data.functionName);
}

export function endsOf(draft: Draft, { from, to }: { from: string; to: string }): [source: Block, target: Block] {
  return [within(["from"], () => draft.named(from)), within(["to"], () => draft.named(to))];
}

export function connect(draft: Draft, { from, to, branch }: EditOf<"connect">): void {
  link(
    draft,
    within(["from"], () => draft.named(from)),
    [within(["to"], () => draft.target(to))],
    branch,
  );
}

/** Makes the edge between two blocks lead to others, in the same place in the order of calls. */
export function redirect(
  draft: Draft,
  source: Block,
  target: Block,
  replacements: string[],
  branch?: BranchName,
): void {
  const only = branch === undefined ? undefined : laneIndex(source, branch);
  const isChosen = (at: number) => only === undefined || only === at;
  const lanes = draft.lanes(source);
  const isJoined = draft.edges.some(
    ({ sourceNode, targetNode }) => sourceNode === source.id && targetNode === target.id,
  );
  if (only === undefined ? !isJoined : !lanes[only]?.includes(target.id)) {
    const where = only === undefined ? "" : ` on branch ${only + 1}`;
    throw mistake(`There is no edge from ${source.data.functionName} to ${target.data.functionName}${where}.`);
  }
  const redirected = (lane: string[]) => lane.flatMap((id) => (id === target.id ? replacements : id));
  draft.rewire(
    source,
    lanes.map((lane, at) => (isChosen(at) ? redirected(lane) : lane)),
  );
}

export function disconnect(draft: Draft, edit: EditOf<"disconnect">): void {
  redirect(draft, ...endsOf(draft, edit), [], edit.branch);
}

export function remove(draft: Draft, block: Block, reconnect = false): void {
  if (block.type === "start" || block.type === "end") throw mistake("Every playbook keeps its Start and End.", "name");
  for (const dispatcher of new Graph(draft.playbook).dispatchers(block).filter(isAction)) {
    draft.notes.push(`${dispatcher.data.functionName} only sent that prompt, so it is removed too.`);
    remove(draft, dispatcher);
  }
  const { data } = draft.playbook.coa;
  const following = draft
    .lanes(block)
    .flat()
    .filter((id) => id !== block.id && Object.hasOwn(data.nodes, id));
  const sources = new Set(
    draft.edges.filter(({ targetNode }) => targetNode === block.id).map(({ sourceNode }) => data.nodes[sourceNode]),
  );
  for (const source of reconnect ? sources : []) {
    if (source)
      redirect(
        draft,
        source,
        block,
        following.filter((id) => id !== source.id),
      );
  }
  data.edges = draft.edges.filter(({ sourceNode, targetNode }) => sourceNode !== block.id && targetNode !== block.id);
  delete data.nodes[block.id];
  dropLooseDispatchers(draft.playbook);
  for (const { advanced } of draft.blocks.map((other) => other.data)) {
    if (advanced?.notRequiredJoins)
      advanced.notRequiredJoins = advanced.notRequiredJoins.filter(
        (entry) => entry !== block.id && entry !== block.data.functionName,
      );
  }
  draft.reindex();
}
