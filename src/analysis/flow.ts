// What can run before what. Sets of blocks are bits of a BigInt, so that graphs dense with joins stay cheap.

import type { Code } from "../lint/code.ts";
import { functionName, isAsynchronous } from "../playbook/blocks.ts";
import type { Graph } from "../playbook/graph.ts";
import { hasJoin, type Join, type JoinHabits, Joins } from "../playbook/joins.ts";
import type { Block } from "../playbook/schema.ts";
import { Branches } from "./branches.ts";

export class Flow {
  /** The blocks that Start leads to, each after those that lead to it, cycles aside. */
  readonly order: Block[];
  /** For each edge that closes a cycle, the blocks around it, from the edge's target to its source. */
  readonly cycles: Block[][] = [];
  /** The joins that the editor generates, by the block that they guard. */
  readonly joins = new Map<Block, Join>();
  /** The blocks that hand-written code calls, so that the edges do not tell when they run. */
  readonly calledFromCode = new Set<Block>();
  private readonly calls = new Map<Block, Block[]>();
  private readonly bits = new Map<Block, bigint>();
  private readonly ancestors = new Map<Block, bigint>();
  private readonly branchesByType: Partial<Record<"decision" | "filter", Branches>> = {};

  constructor(
    private readonly graph: Graph,
    habits: JoinHabits,
    code: Code,
  ) {
    this.findCalls(code);
    this.order = this.walk(graph.blocks.filter(({ type }) => type === "start"));
    for (const [at, block] of this.order.entries()) this.bits.set(block, 1n << BigInt(at));
    // For the cycles among blocks that never run.
    if (this.order.length < graph.blocks.length) this.walk([...graph.blocks]);
    this.findAncestors();
    const joins = new Joins(graph, habits);
    for (const block of this.order)
      if (hasJoin(graph, block) && !block.joinCustomCode) this.joins.set(block, joins.of(block));
  }

  isReachable(block: Block): boolean {
    return this.bits.has(block);
  }

  /** Whether some path from Start passes `earlier` and then `later`. */
  leadsTo(earlier: Block, later: Block): boolean {
    return ((this.ancestors.get(later) ?? 0n) & (this.bits.get(earlier) ?? 0n)) !== 0n;
  }

  branches(type: "decision" | "filter"): Branches {
    this.branchesByType[type] ??= new Branches(this.graph, this, type);
    return this.branchesByType[type];
  }

  /** For each block, the set of callbacks (and Start) whose direct calls go on to what follows it. */
  origins(): Map<Block, bigint> {
    const origins = new Map<Block, bigint>();
    for (const block of this.order) {
      const isOrigin = block.type === "start" || isAsynchronous(block);
      const inherited = () => this.graph.predecessors(block).reduce((all, one) => all | (origins.get(one) ?? 0n), 0n);
      origins.set(block, isOrigin ? (this.bits.get(block) as bigint) : inherited());
    }
    return origins;
  }

  private findCalls({ snippets }: Code): void {
    for (const { block, bare } of snippets) {
      for (const [, called, callback] of bare.matchAll(/(?<![\w.]|def )(\w+)\(|callback *= *(\w+)/g)) {
        const name = (called ?? callback ?? "").replace(/^join_/, "");
        const callee = this.graph.named(name);
        if (!callee || callee === block || functionName(callee) !== name) continue;
        // Global code may be called from anywhere.
        const caller = block ?? this.graph.blocks.find(({ type }) => type === "start");
        if (!caller || this.graph.successors(caller).includes(callee)) continue;
        this.calls.set(caller, [...(this.calls.get(caller) ?? []), callee]);
        this.calledFromCode.add(callee);
      }
    }
  }

  private next(block: Block): Block[] {
    return [...this.graph.successors(block), ...(this.calls.get(block) ?? [])];
  }

  /** Depth first and without recursion, since a chain can be thousands of blocks long. */
  private walk(starts: Block[]): Block[] {
    const finished: Block[] = [];
    const depths = new Map<Block, number>();
    const trail: Block[] = [];
    const pending = [starts];
    while (pending.length > 0) {
      const block = pending.at(-1)?.pop();
      const depth = block && depths.get(block);
      if (!block) {
        pending.pop();
        finished.push(...trail.splice(-1));
      } else if (depth === undefined && !this.isReachable(block)) {
        depths.set(block, trail.push(block) - 1);
        pending.push(this.next(block).reverse());
      } else if (depth !== undefined && trail[depth] === block) {
        this.cycles.push(trail.slice(depth));
      }
    }
    return finished.reverse();
  }

  private findAncestors(): void {
    // One pass settles a graph without cycles. With them, passes run back and forth until nothing changes.
    const order = [...this.order];
    for (let changed = true; changed; changed &&= this.cycles.length > 0) {
      changed = false;
      for (const block of order) {
        const passed = (this.ancestors.get(block) ?? 0n) | (this.bits.get(block) as bigint);
        for (const next of this.next(block)) {
          const known = this.ancestors.get(next) ?? 0n;
          changed ||= (known | passed) !== known;
          this.ancestors.set(next, known | passed);
        }
      }
      order.reverse();
    }
  }
}
