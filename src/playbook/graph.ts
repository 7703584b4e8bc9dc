import { dispatchersOf, functionName } from "./blocks.ts";
import { blockNameIn, FUNCTION_ROLES, type FunctionRole } from "./generated-names.ts";
import type { Block, Edge, Playbook } from "./schema.ts";

/** Indexes over a playbook's blocks and edges. Build a new one after changing the playbook. */
export class Graph {
  /** In id order, which is the order of the functions in the Python. */
  readonly blocks: Block[];
  /** Edges with an end that is not a block. They take no part in the indexes. */
  readonly danglingEdges: Edge[] = [];
  private readonly byId: Map<string, Block>;
  private readonly leaving = new Map<string, Edge[]>();
  private readonly entering = new Map<string, Edge[]>();
  private byName?: Map<string, Block>;

  constructor(readonly playbook: Playbook) {
    const { nodes, edges } = playbook.coa.data;
    this.blocks = Object.values(nodes);
    this.byId = new Map(this.blocks.map((block) => [block.id, block]));
    for (const edge of edges ?? []) {
      if (this.byId.has(edge.sourceNode) && this.byId.has(edge.targetNode)) {
        append(this.leaving, edge.sourceNode, edge);
        append(this.entering, edge.targetNode, edge);
      } else {
        this.danglingEdges.push(edge);
      }
    }
  }

  block(id: string): Block | undefined {
    return this.byId.get(id);
  }

  /** The block that a datapath, a user or a `def` means by this name. */
  named(name: string): Block | undefined {
    this.byName ??= new Map([
      ...this.blocks.map((block) => [functionName(block), block] as const),
      ...this.blocks.map((block) => [block.data.functionName, block] as const),
    ]);
    return this.byName.get(name);
  }

  /** The block that a function of the Python belongs to. */
  ownerOf(name: string): { block: Block; role: FunctionRole } | undefined {
    for (const role of FUNCTION_ROLES) {
      const blockName = blockNameIn(role, name);
      const block = blockName === undefined ? undefined : this.named(blockName);
      // The classic editor keeps the capitals of a name.
      const own =
        block && (this.playbook.coa.playbook_type === "classic" ? block.data.functionName : functionName(block));
      if (block && own === blockName) return { block, role };
    }
    return undefined;
  }

  edgesFrom(block: Block): Edge[] {
    return this.leaving.get(block.id) ?? [];
  }

  edgesInto(block: Block): Edge[] {
    return this.entering.get(block.id) ?? [];
  }

  /** The blocks that follow, in edge order; with `branch`, only those on that condition of a filter or decision. */
  successors(block: Block, branch?: number): Block[] {
    return this.edgesFrom(block)
      .filter((edge) => branch === undefined || edge.conditions?.some(({ index }) => index === branch))
      .map((edge) => this.byId.get(edge.targetNode) as Block);
  }

  /** The blocks that send out an external prompt. */
  dispatchers(block: Block): Block[] {
    return dispatchersOf(block).flatMap((id) => this.byId.get(id) ?? []);
  }

  predecessors(block: Block): Block[] {
    return this.edgesInto(block).map((edge) => this.byId.get(edge.sourceNode) as Block);
  }
}

function append(index: Map<string, Edge[]>, id: string, edge: Edge): void {
  const edges = index.get(id);
  if (edges) edges.push(edge);
  else index.set(id, [edge]);
}
