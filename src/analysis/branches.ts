// Which blocks can run together. A decision takes one branch, so a block behind that branch excludes the others.
// Blocks cannot all run if, between them, they exclude every branch of one decision.
import { conditionsOf } from "../playbook/blocks.ts";
import type { Graph } from "../playbook/graph.ts";
import type { Join } from "../playbook/joins.ts";
import type { Block, Edge } from "../playbook/schema.ts";
import { type BlockSet, BlockSets, NO_BLOCKS } from "./block-sets.ts";

/** At index N, the decisions whose branch N is excluded. */
export type Excluded = BlockSet[];

interface Order {
  /** The blocks that can run, each after those that lead to it. */
  order: Block[];
  joins: Map<Block, Join>;
  calledFromCode: Set<Block>;
}

const either = (a: Excluded, b: Excluded): Excluded =>
  a.length < b.length ? either(b, a) : b.length === 0 ? a : a.map((set, branch) => set | (b[branch] ?? NO_BLOCKS));
const both = (a: Excluded, b: Excluded): Excluded => a.map((set, branch) => set & (b[branch] ?? NO_BLOCKS));

export class Branches {
  private readonly decisions: BlockSets;
  /** At index N, the decisions that have a branch N. */
  private readonly existing: BlockSet[] = [];
  private readonly byBlock = new Map<Block, Excluded>();

  /** With `filter`, the conditions of a filter are treated as if only one could match. */
  constructor(
    private readonly graph: Graph,
    { order, joins, calledFromCode }: Order,
    type: "decision" | "filter",
  ) {
    const decisions = order.filter(
      (block) => block.type === type && !block.customCode && conditionsOf(block).length > 1,
    );
    this.decisions = new BlockSets(decisions);
    for (const decision of decisions) {
      for (const branch of conditionsOf(decision).keys())
        this.existing[branch] = (this.existing[branch] ?? NO_BLOCKS) | this.decisions.only(decision);
    }
    const running = new Set(order.map(({ id }) => id));
    for (const block of decisions.length > 0 ? order : []) {
      const edges = graph.edgesInto(block).filter(({ sourceNode }) => running.has(sourceNode));
      if (edges.length === 0 || calledFromCode.has(block)) continue;
      const onEveryWayIn = edges.map((edge) => this.excludedByEdge(edge)).reduce(both);
      const byItsJoin = this.excludedBy(joins.get(block)?.awaited ?? []);
      // A join that never opens is reported once, and not again at all that follows it.
      const neverOpens = this.decisionAgainst(onEveryWayIn, byItsJoin);
      this.byBlock.set(block, neverOpens ? onEveryWayIn : either(onEveryWayIn, byItsJoin));
    }
  }

  /** The branches that cannot have been taken if all these blocks ran. */
  excludedBy(blocks: Block[]): Excluded {
    return blocks.map((block) => this.byBlock.get(block) ?? []).reduce(either, []);
  }

  excludedByEdge({ sourceNode, conditions }: Edge): Excluded {
    const source = this.graph.block(sourceNode) as Block;
    const taken = new Set(conditions?.map(({ index }) => index ?? 0));
    const branches = [...conditionsOf(source).keys()];
    const others = branches.some((branch) => taken.has(branch))
      ? branches.map((branch) => (taken.has(branch) ? NO_BLOCKS : this.decisions.only(source)))
      : [];
    return either(this.excludedBy([source]), others);
  }

  /** The earliest decision that these leave no branch to take. */
  decisionAgainst(...exclusions: Excluded[]): Block | undefined {
    const excluded = exclusions.reduce(either, []);
    const stillOpen = this.existing.reduce(
      (open, all, branch) => open | (all & ~(excluded[branch] ?? NO_BLOCKS)),
      NO_BLOCKS,
    );
    return this.decisions.first((this.existing[0] ?? NO_BLOCKS) & ~stillOpen);
  }

  /** The earliest decision that keeps these blocks from all running. */
  decisionSeparating(blocks: Block[]): Block | undefined {
    return this.decisionAgainst(this.excludedBy(blocks));
  }
}
