// Which blocks can run together. Each branch is a bit, and each block has the set of branches that rule it out.
// Blocks cannot all run if, between them, they rule out every branch of one decision.
import type { Graph } from "../playbook/graph.ts";
import type { Block, Edge } from "../playbook/schema.ts";
import type { Flow } from "./flow.ts";

export class Branches {
  private readonly ruledOut = new Map<Block, bigint>();
  private readonly groups = new Map<Block, { size: number; first: bigint; all: bigint }>();
  // A spare bit lies above each decision's bits. Adding one to the group carries into it only if the group is full.
  private readonly ownersOfSpares = new Map<bigint, Block>();
  private firsts = 0n;
  private spares = 0n;

  /** With `filter`, the conditions of a filter are treated as if only one could match. */
  constructor(
    private readonly graph: Graph,
    flow: Flow,
    type: "decision" | "filter",
  ) {
    let first = 1n;
    for (const block of flow.order) {
      const size = block.type === type && !block.customCode ? (block.data.conditions?.length ?? 0) : 0;
      if (size < 2) continue;
      const spare = first << BigInt(size);
      this.groups.set(block, { size, first, all: spare - first });
      this.ownersOfSpares.set(spare, block);
      this.firsts |= first;
      this.spares |= spare;
      first = spare << 1n;
    }
    if (this.groups.size === 0) return;
    for (const block of flow.order) {
      const ways = graph.edgesInto(block).filter((edge) => flow.isReachable(graph.block(edge.sourceNode) as Block));
      if (ways.length === 0 || flow.calledFromCode.has(block)) continue;
      const entered = ways.reduce((common, edge) => common & this.ofEdge(edge), -1n);
      const joined = entered | this.of(flow.joins.get(block)?.awaited ?? []);
      // A join that never opens is reported once, and not again at all that follows it.
      this.ruledOut.set(block, this.divider(joined) ? entered : joined);
    }
  }

  /** The branches that rule out any of these blocks. */
  of(blocks: Block[]): bigint {
    return blocks.reduce((all, block) => all | (this.ruledOut.get(block) ?? 0n), 0n);
  }

  ofEdge({ sourceNode, conditions }: Edge): bigint {
    const source = this.graph.block(sourceNode) as Block;
    const group = this.groups.get(source);
    if (!group || !conditions?.length) return this.of([source]);
    const indexes = conditions
      .map(({ index }) => index ?? 0)
      .filter((index) => Number.isInteger(index) && index < group.size);
    const taken = indexes.reduce((all, index) => all | (group.first << BigInt(index)), 0n);
    return this.of([source]) | ((taken & group.all) === 0n ? 0n : group.all & ~taken);
  }

  /** The earliest decision that has no branch left. */
  divider(ruledOut: bigint): Block | undefined {
    const carried = (ruledOut + this.firsts) & this.spares;
    return carried === 0n ? undefined : this.ownersOfSpares.get(carried & -carried);
  }
}
