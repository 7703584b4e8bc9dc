// What is certain about when the blocks of one playbook run. Every answer errs towards "not certain".
import { type BlockSet, BlockSets, NO_BLOCKS } from "../../analysis/block-sets.ts";
import type { Branches } from "../../analysis/branches.ts";
import { Flow } from "../../analysis/flow.ts";
import { Canvas } from "../../analysis/taken-over.ts";
import type { EditorState } from "../../compile/compile.ts";
import { USER_CODE_START } from "../../compile/function-text.ts";
import { firstCodeOffset } from "../../languages/python/outline.ts";
import type { StoredTemplate } from "../../playbook/block-types/descriptor.ts";
import { descriptorOf } from "../../playbook/block-types/index.ts";
import { approverName } from "../../playbook/block-types/prompt.ts";
import { callsCustomFunction, conditionsOf, isAction, isAsynchronous, isBranching } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import { hasJoin, type Join, Joins } from "../../playbook/joins.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { reachedFrom } from "../../playbook/walks.ts";

export function hasCode({ userCode, customCode }: Block): boolean {
  return firstCodeOffset(customCode || userCode || "") >= 0;
}

/** A slot such as `{0[name]}` raises on some data, and a stray brace or a slot with no parameter on any. */
function canRaise({ text, parameters }: StoredTemplate): boolean {
  const isPlain = (slot: string | undefined) => slot === undefined || Number(slot) < (parameters?.length ?? 0);
  return /[{}]/.test((text ?? "").replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, slot) => (isPlain(slot) ? "" : whole)));
}

/** Make a new one after changing the playbook's edges or joins. */
export class Timing {
  readonly graph: Graph;
  readonly flow: Flow;
  readonly canvas: Canvas;
  private readonly joins: Joins;
  private readonly decisions: Branches;
  private readonly sets: BlockSets;
  /** For each block, those that have finished whenever an edge arrives at it, and whenever it starts. */
  private readonly onArrival = new Map<Block, BlockSet>();
  private readonly onStart = new Map<Block, BlockSet>();

  constructor(playbook: Playbook, state: EditorState) {
    this.graph = new Graph(playbook);
    this.flow = new Flow(this.graph, state.dialect);
    this.canvas = new Canvas(playbook, state);
    this.joins = new Joins(this.graph, state.dialect);
    this.decisions = this.flow.branches("decision");
    this.sets = new BlockSets(this.flow.order);
    const upTo = (block: Block) => (this.onStart.get(block) ?? NO_BLOCKS) | this.sets.only(block);
    for (const block of this.flow.order) {
      const [first = NO_BLOCKS, ...others] = this.waysInto(block).map((edge) => upTo(this.sourceOf(edge)));
      const arrived = others.reduce((all, one) => all & one, first);
      this.onArrival.set(block, arrived);
      this.onStart.set(
        block,
        this.awaitedBy(block).reduce((all, one) => all | upTo(one), arrived),
      );
    }
  }

  sourceOf(edge: Edge): Block {
    return this.graph.block(edge.sourceNode) as Block;
  }

  /** A block with one way in waits for nothing. */
  joinOf(block: Block): Join {
    return hasJoin(this.graph, block) ? this.joins.of(block) : { awaited: [], runsOnce: false };
  }

  /** Whether `earlier` has always run by the time that `later` starts. */
  precedes(earlier: Block, later: Block): boolean {
    return ((this.onStart.get(later) ?? NO_BLOCKS) & this.sets.only(earlier)) !== NO_BLOCKS;
  }

  /** The same, even if the join of `later` waited for nothing. */
  precedesArrival(earlier: Block, later: Block): boolean {
    return ((this.onArrival.get(later) ?? NO_BLOCKS) & this.sets.only(earlier)) !== NO_BLOCKS;
  }

  areExclusive(a: Block, b: Block): boolean {
    return this.decisions.decisionSeparating([a, b]) !== undefined;
  }

  areExclusiveEdges(a: Edge, b: Edge): boolean {
    const { decisions } = this;
    return decisions.decisionAgainst(decisions.excludedByEdge(a), decisions.excludedByEdge(b)) !== undefined;
  }

  /** Whether, at a block or an edge, `earlier` has either finished or will never run. */
  isSettled(earlier: Block, at: Block | Edge): boolean {
    const { decisions } = this;
    if (!this.flow.isReachable(earlier)) return true;
    const settled = new Set<Block>();
    const isPast = (block: Block) => block === earlier || settled.has(block);
    const isPastAt = (edge: Edge) =>
      isPast(this.sourceOf(edge)) ||
      decisions.decisionAgainst(decisions.excludedByEdge(edge), decisions.excludedBy([earlier])) !== undefined;
    for (const block of this.flow.order) {
      const ways = this.waysInto(block);
      if (block.type === "end" || (ways.length > 0 && ways.every(isPastAt)) || this.awaitedBy(block).some(isPast))
        settled.add(block);
    }
    return "sourceNode" in at ? isPastAt(at) : at.type === "end" || settled.has(at);
  }

  /** Whether one pass through the blocks before it can start it more than once. */
  opensTwice(block: Block): boolean {
    if (block.joinCustomCode && hasJoin(this.graph, block)) return true;
    if (this.joinOf(block).runsOnce) return false;
    // A filter calls it once for each condition that matches.
    const isSeveral = (edge: Edge) => this.sourceOf(edge).type === "filter" && (edge.conditions?.length ?? 0) > 1;
    if (this.waysInto(block).some(isSeveral)) return true;
    if (!hasJoin(this.graph, block)) return false;
    const origins = this.flow.origins();
    const originsOf = (edge: Edge) => origins.get(this.sourceOf(edge)) ?? NO_BLOCKS;
    const ways = this.waysInto(block);
    return ways.some((a, at) =>
      ways.slice(0, at).some((b) => (originsOf(a) & originsOf(b)) !== NO_BLOCKS && !this.areExclusiveEdges(a, b)),
    );
  }

  /** The block, at or before this one, that can make it run more than once. */
  repeaterOf(block: Block): Block | undefined {
    const { flow } = this;
    const repeats = (other: Block) =>
      flow.calledFromCode.has(other) || flow.cycles.some((cycle) => cycle.includes(other)) || this.opensTwice(other);
    return flow.order.find((other) => (other === block || flow.leadsTo(other, block)) && repeats(other));
  }

  /** The blocks that finish and hand over in every run in which the `finished` ones have. */
  sureToFinish(finished: Block[], started: Block[] = []): Set<Block> {
    const sure = new Set(finished);
    for (const block of this.flow.order) {
      const ways = this.waysInto(block);
      const starts =
        started.includes(block) || (ways.length > 0 && ways.every((edge) => sure.has(this.sourceOf(edge))));
      if (starts && this.handsOver(block)) sure.add(block);
    }
    return sure;
  }

  /** The blocks after one, in the order of its calls. That of a filter or decision is of its branches, not of its edges. */
  calledBy(block: Block): Block[] {
    const { graph } = this;
    if (!isBranching(block)) return graph.successors(block);
    return [...conditionsOf(block).keys()].flatMap((branch) => graph.successors(block, branch));
  }

  /** These blocks and all that they call before any callback. */
  stackOf(blocks: Block[]): Block[] {
    return reachedFrom(blocks, (block) => (isAsynchronous(block) ? [] : this.graph.successors(block)));
  }

  /** The `for` and `if` lines around the place where an action or function gets each set of parameters. */
  fanOutOf(block: Block): string[] {
    const [drawn = ""] = this.drawn(block).split(USER_CODE_START, 1);
    const lines = /^ {4}parameters = \[\]\n([\s\S]*?)parameters\.append\(/m.exec(drawn)?.[1] ?? "";
    return Array.from(lines.matchAll(/^ +((?:for|if) .*):$/gm), ([, line]) => line as string);
  }

  /** The function that the canvas gives for a block. */
  drawn(block: Block): string {
    return this.canvas.sectionOf(block.id, "block")?.text ?? "";
  }

  /** Code can raise or return, and a call with no parameters or no recipient never calls back. */
  private handsOver(block: Block): boolean {
    if (isBranching(block) || hasCode(block) || block.joinCustomCode) return false;
    if (descriptorOf(block).templates?.(block.data).some(canRaise)) return false;
    if (block.type === "prompt") return !/^$|_owner$|^launching_user$/.test(approverName(block.data) ?? "");
    if (!isAction(block) && !callsCustomFunction(block)) return true;
    if (isAction(block) && Object.keys(block.data.parameters ?? {}).length === 0) return false;
    const lines = this.fanOutOf(block);
    const isNeverNone = referencesOf(this.graph.playbook, block).every(({ use, datapath }) => {
      const format = datapath.kind === "formatted_data" && this.graph.named(datapath.block ?? "");
      return use !== "parameter" || datapath.text === "container:id" || (format && this.precedes(format, block));
    });
    return !lines.some((line) => line.startsWith("for") || !isNeverNone);
  }

  private awaitedBy(block: Block): Block[] {
    return (!this.flow.calledFromCode.has(block) && this.flow.joins.get(block)?.awaited) || [];
  }

  /** None for a block that code calls, since its edges do not tell when it runs. */
  private waysInto(block: Block): Edge[] {
    if (this.flow.calledFromCode.has(block)) return [];
    return this.graph.edgesInto(block).filter((edge) => this.flow.isReachable(this.sourceOf(edge)));
  }
}
