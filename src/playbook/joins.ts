import { isKnownType } from "./block-types/index.ts";
import { functionName, isAsynchronous } from "./blocks.ts";
import { generatedName } from "./generated-names.ts";
import type { Graph } from "./graph.ts";
import type { Block } from "./schema.ts";

/** A block with several incoming edges is entered through a `join_` function. */
export function hasJoin(graph: Graph, block: Block): boolean {
  return block.type !== "end" && graph.edgesInto(block).length > 1;
}

/** The function that the blocks before this one call. */
export function entryFunction(graph: Graph, block: Block): string {
  return generatedName(hasJoin(graph, block) ? "join" : "block", functionName(block));
}

export interface Join {
  /** The blocks that must have finished before the join opens. */
  awaited: Block[];
  /** Some ancestors are optional, so the join remembers that it opened. */
  runsOnce: boolean;
}

export interface JoinHabits {
  joinsWaitForCode: boolean;
  optionalNamesIgnored: boolean;
}

/** Works out what joins wait for: the nearest asynchronous ancestors, less those marked as not required. */
export class Joins {
  private readonly ancestors = new Map<Block, Block[]>();

  constructor(
    private readonly graph: Graph,
    private readonly habits: JoinHabits,
  ) {}

  of(block: Block): Join {
    // The list holds names until schema 5.0.22 and ids after it.
    const optional = new Set(block.data.advanced?.notRequiredJoins);
    const isOptional = ({ id, data }: Block) =>
      optional.has(id) || (!this.habits.optionalNamesIgnored && optional.has(data.functionName));
    const ancestors = this.nearestWaitable(block);
    const awaited = ancestors.filter((ancestor) => !isOptional(ancestor));
    return { awaited, runsOnce: awaited.length < ancestors.length };
  }

  /** Depth first in id order, as the editor lists them. Earlier answers are reused, so chains of joins stay cheap. */
  private nearestWaitable(block: Block): Block[] {
    const found = new Set<Block>();
    const seen = new Set<Block>();
    const pending = this.lastIdFirst(block);
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (seen.has(next)) continue;
      seen.add(next);
      const waitable =
        isAsynchronous(next) || !isKnownType(next.type) || (this.habits.joinsWaitForCode && next.type === "code");
      const known = waitable ? [next] : this.ancestors.get(next);
      if (known) for (const ancestor of known) found.add(ancestor);
      else for (const previous of this.lastIdFirst(next)) pending.push(previous);
    }
    this.ancestors.set(block, [...found]);
    return [...found];
  }

  private lastIdFirst(block: Block): Block[] {
    return this.graph.predecessors(block).sort((a, b) => Number(b.id) - Number(a.id));
  }
}
