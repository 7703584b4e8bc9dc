// The blocks that are to move, and the edges that lead into and out of them.
import type { EditorState } from "../../compile/compile.ts";
import { isKnownType } from "../../playbook/block-types/index.ts";
import { callsCustomFunction, functionName, isAsynchronous, isLooping } from "../../playbook/blocks.ts";
import type { Graph } from "../../playbook/graph.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { depthFirst } from "../../playbook/walks.ts";
import { EditRefused } from "../edit-pair.ts";
import { hasCode, Timing } from "./timing.ts";

/** `cause` is the same for all refusals of one kind. */
export class CutRefused extends EditRefused {
  constructor(
    override readonly cause: string,
    message: string,
  ) {
    super(message);
  }
}

export function namesOf(...blocks: Block[]): string {
  const name = (block: Block) =>
    block.type === "start" ? "Start" : block.type === "end" ? "End" : `\`${functionName(block)}\``;
  const names = [...new Set(blocks)].map(name);
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
}

/** Blocks of the parent that the same edges of the cut lead to. */
export interface Exit {
  targets: [Block, ...Block[]];
  /** Those into the first target. */
  edges: Edge[];
  /** No other edge leads to the targets, so their join can move too. */
  isOnlyWayIn: boolean;
  /** It is taken whenever the cut is entered. */
  isSure: boolean;
}

const laneOf = ({ sourceNode, conditions }: Edge) => `${sourceNode} ${conditions?.map(({ index }) => index).sort()}`;

/** It describes the playbook as it was, and never changes it. */
export class Cut {
  readonly timing: Timing;
  readonly graph: Graph;
  /** Each after those that lead to it. */
  readonly blocks: Block[];
  readonly edgesIn: Edge[];
  readonly entries: [Block, ...Block[]];
  /** The blocks of the parent that the cut calls, in the order of those calls. */
  readonly followers: Block[];
  readonly exits: Exit[];
  /** The moved blocks that finish whenever the cut is entered. */
  readonly sure: Set<Block>;

  constructor(
    readonly playbook: Playbook,
    readonly state: EditorState,
    private readonly ids: ReadonlySet<string>,
  ) {
    this.timing = new Timing(playbook, state);
    this.graph = this.timing.graph;
    this.refuseUnmovable();
    this.blocks = this.timing.flow.order.filter((block) => this.has(block));
    this.edgesIn = (playbook.coa.data.edges ?? []).filter(
      ({ sourceNode, targetNode }) => ids.has(targetNode) && !ids.has(sourceNode) && this.graph.block(sourceNode),
    );
    this.entries = this.findEntries();
    const started = this.entries.filter((entry) => !this.graph.predecessors(entry).some((block) => this.has(block)));
    // An exception stops the blocks that were still to be called, whichever they are.
    this.sure = this.blocks.some(hasCode) ? new Set() : this.timing.sureToFinish([], started);
    const { finished } = depthFirst(this.entries, (block) => (this.has(block) ? this.timing.calledBy(block) : []));
    this.followers = finished.filter((block) => !this.has(block) && block.type !== "end");
    this.exits = this.findExits();
    for (const exit of this.exits) this.refuseDelay(exit);
  }

  has({ id }: Block): boolean {
    return this.ids.has(id);
  }

  /** Whether two blocks of the parent are held back alike by the child, since the same exits lead to both. */
  delaysAlike(a: Block, b: Block): boolean {
    const follows = ({ targets }: Exit, block: Block) =>
      targets.some((target) => target === block || this.timing.flow.leadsTo(target, block));
    return this.exits.every((exit) => follows(exit, a) === follows(exit, b));
  }

  private refuseUnmovable(): void {
    const { graph, timing } = this;
    if (this.playbook.coa.data.customCode)
      throw new CutRefused("code", "The playbook's whole file is hand-written, so its canvas does not say what runs.");
    for (const block of graph.blocks) {
      const apart = graph.dispatchers(block).filter((sender) => this.has(sender) !== this.has(block));
      if (apart.length > 0)
        throw new CutRefused("shape", `${namesOf(...apart)} sends the prompt ${namesOf(block)}. Move them together.`);
      if (!this.has(block)) continue;
      const refuse = (why: string) => new CutRefused("shape", `${namesOf(block)} ${why}.`);
      if (block.type === "start" || block.type === "end") throw refuse("cannot move. The child gets its own");
      if (!isKnownType(block.type)) throw refuse("is of a type that soarctl does not know. Leave it in the parent");
      if (!timing.flow.isReachable(block)) throw refuse("never runs, since nothing leads to it. Leave it out");
      if (timing.flow.cycles.some((cycle) => cycle.includes(block)))
        throw refuse("is part of a cycle of edges. Leave it in the parent");
    }
  }

  /** One block with any number of ways in, or several that one branch of one block starts together. */
  private findEntries(): [Block, ...Block[]] {
    const { graph, timing, edgesIn } = this;
    const [first, ...others] = new Set(edgesIn.map(({ targetNode }) => graph.block(targetNode) as Block));
    if (!first) throw new CutRefused("entries", `Only code calls ${namesOf(...this.blocks)}. Move that block too.`);
    if (others.length === 0 || new Set(edgesIn.map(laneOf)).size === 1) return [first, ...others];
    const isBetween = (block: Block) =>
      !this.has(block) &&
      this.blocks.some((moved) => timing.flow.leadsTo(moved, block)) &&
      this.blocks.some((moved) => timing.flow.leadsTo(block, moved));
    const between = graph.blocks.filter(isBetween);
    const ways = [first, ...others].map(
      (entry) => `${namesOf(entry)} from ${namesOf(...graph.predecessors(entry).filter((block) => !this.has(block)))}`,
    );
    throw new CutRefused(
      "entries",
      between.length > 0
        ? `The flow leaves these blocks and comes back, by way of ${namesOf(...between)}. Move what lies between them too.`
        : `A child has one way in, but these blocks have several: ${ways.join("; ")}. Also move the block where those paths part, or extract each path by itself.`,
    );
  }

  private findExits(): Exit[] {
    const { graph, timing } = this;
    const exits = new Map<string, Exit>();
    for (const target of this.followers) {
      const all = graph.edgesInto(target);
      const edges = all.filter(({ sourceNode }) => this.ids.has(sourceNode));
      const repeater = edges
        .map((edge) => timing.repeaterOf(timing.sourceOf(edge)))
        .concat(timing.opensTwice(target) ? target : undefined)
        .find((block) => block && (this.has(block) || block === target));
      if (repeater)
        throw new CutRefused(
          "repeats",
          `${namesOf(target)} can run more than once, since several paths arrive at ${namesOf(repeater)}, but a child returns once. Move ${namesOf(target)} too, or end the cut sooner.`,
        );
      const key = all.length === 1 ? edges.map(laneOf).join() : target.id;
      const isOnlyWayIn = edges.length === all.length;
      const awaited = isOnlyWayIn ? timing.joinOf(target).awaited : [];
      const isSure =
        edges.every((edge) => this.sure.has(timing.sourceOf(edge))) &&
        awaited.every((block) => this.has(block) || timing.precedes(block, this.entries[0]));
      const known = exits.get(key);
      if (known) known.targets.push(target);
      else exits.set(key, { targets: [target], edges, isOnlyWayIn, isSure });
    }
    return [...exits.values()];
  }

  /** The parent goes on only when all of the child is done. A custom function alone takes no time worth the name. */
  private refuseDelay({ targets, edges }: Exit): void {
    const { timing } = this;
    const isSlow = (block: Block) => isLooping(block) || (isAsynchronous(block) && !callsCustomFunction(block));
    const pending = this.blocks.filter(
      (block) =>
        isSlow(block) && !timing.isSettled(block, targets[0]) && !edges.every((edge) => timing.isSettled(block, edge)),
    );
    if (pending.length > 0)
      throw new CutRefused(
        "delay",
        `${namesOf(...targets)} would have to wait for ${namesOf(...pending)}, since the parent goes on only when the whole child is done. Move ${namesOf(...targets)} too, or leave ${namesOf(...pending)} in the parent.`,
      );
  }
}
