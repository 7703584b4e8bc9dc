// What can run before what, by the edges and by the calls in custom code.
import { readPython } from "../languages/python/read.ts";
import { dottedName } from "../languages/python/tree.ts";
import { isAsynchronous } from "../playbook/blocks.ts";
import { type CodeField, codeFieldsOf, isInUse } from "../playbook/custom-code.ts";
import type { Graph } from "../playbook/graph.ts";
import { hasJoin, type Join, type JoinHabits, Joins } from "../playbook/joins.ts";
import type { Block } from "../playbook/schema.ts";
import { dialectOf } from "../playbook/versions/dialect.ts";
import { depthFirst } from "../playbook/walks.ts";
import { type BlockSet, BlockSets, NO_BLOCKS } from "./block-sets.ts";
import { Branches } from "./branches.ts";

export class Flow {
  /** The blocks that Start leads to, each after those that lead to it, cycles aside. */
  readonly order: Block[];
  /** For each edge that closes a cycle, the blocks around it, from the edge's target to its source. */
  readonly cycles: Block[][];
  /** The joins that the editor generates, by the block that they guard. */
  readonly joins = new Map<Block, Join>();
  /** The blocks that hand-written code calls, so that the edges do not tell when they run. */
  readonly calledFromCode = new Set<Block>();
  private readonly calls = new Map<Block, Block[]>();
  private readonly reachable: BlockSets;
  private readonly ancestors = new Map<Block, BlockSet>();
  private readonly branchesByType: Partial<Record<"decision" | "filter", Branches>> = {};

  constructor(
    private readonly graph: Graph,
    habits: JoinHabits = dialectOf(graph.playbook),
  ) {
    const starts = graph.blocks.filter(({ type }) => type === "start").reverse();
    for (const code of codeFieldsOf(graph.playbook)) {
      // Global code may be called from anywhere.
      const caller = code.block ?? starts.at(-1);
      if (caller && isInUse(code, graph)) this.addCalls(caller, code);
    }
    const walk = depthFirst(starts, (block) => this.next(block));
    this.order = walk.finished.reverse();
    this.reachable = new BlockSets(this.order);
    const idle = (blocks: Block[]) => blocks.filter((block) => !this.isReachable(block));
    this.cycles = [
      ...walk.cycles,
      ...depthFirst(idle(graph.blocks).reverse(), (block) => idle(this.next(block))).cycles,
    ];
    this.findAncestors();
    const joins = new Joins(graph, habits);
    for (const block of this.order)
      if (hasJoin(graph, block) && !block.joinCustomCode) this.joins.set(block, joins.of(block));
  }

  isReachable(block: Block): boolean {
    return this.reachable.only(block) !== NO_BLOCKS;
  }

  /** Whether some path from Start passes `earlier` and then `later`. */
  leadsTo(earlier: Block, later: Block): boolean {
    return ((this.ancestors.get(later) ?? NO_BLOCKS) & this.reachable.only(earlier)) !== NO_BLOCKS;
  }

  branches(type: "decision" | "filter"): Branches {
    this.branchesByType[type] ??= new Branches(this.graph, this, type);
    return this.branchesByType[type];
  }

  /** For each block, the set of callbacks (and Start) whose direct calls go on to what follows it. */
  origins(): Map<Block, BlockSet> {
    const origins = new Map<Block, BlockSet>();
    for (const block of this.order) {
      const isOrigin = block.type === "start" || isAsynchronous(block);
      const inherited = () =>
        this.graph.predecessors(block).reduce((all, one) => all | (origins.get(one) ?? NO_BLOCKS), NO_BLOCKS);
      origins.set(block, isOrigin ? this.reachable.only(block) : inherited());
    }
    return origins;
  }

  /** Adds the blocks that some code starts although no edge says so. */
  private addCalls(caller: Block, { block, text }: CodeField): void {
    const drawn = new Set([block, ...this.graph.successors(caller)]);
    const undrawn = (name: string | undefined) => {
      const owner = this.graph.ownerOf(name ?? "");
      return owner && (owner.role === "block" || owner.role === "join") && !drawn.has(owner.block) ? owner.block : [];
    };
    const canMatter = (text.match(/(?<!\w)\w+(?= *\()|\b(?<=callback *= *)\w+/g) ?? []).flatMap(undrawn).length > 0;
    const callees = readPython(text, canMatter).calls.flatMap(({ name, keywords }) =>
      [name, dottedName(keywords.get("callback"))].flatMap(undrawn),
    );
    if (callees.length > 0) this.calls.set(caller, [...(this.calls.get(caller) ?? []), ...callees]);
    for (const callee of callees) this.calledFromCode.add(callee);
  }

  private next(block: Block): Block[] {
    return [...this.graph.successors(block), ...this.graph.dispatchers(block), ...(this.calls.get(block) ?? [])];
  }

  private findAncestors(): void {
    // One pass settles a graph without cycles. With them, passes run back and forth until nothing changes.
    const order = [...this.order];
    for (let changed = true; changed; changed &&= this.cycles.length > 0) {
      changed = false;
      for (const block of order) {
        const passed = (this.ancestors.get(block) ?? NO_BLOCKS) | this.reachable.only(block);
        for (const next of this.next(block)) {
          const known = this.ancestors.get(next) ?? NO_BLOCKS;
          changed ||= (known | passed) !== known;
          this.ancestors.set(next, known | passed);
        }
      }
      order.reverse();
    }
  }
}
