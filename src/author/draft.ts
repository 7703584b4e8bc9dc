// A playbook that is being built or changed in place, addressed by the names of its blocks.

import type { EditorState } from "../compile/compile.ts";
import { LIMITS } from "../platform/limits.ts";
import { functionName, identifier, isAction } from "../playbook/blocks.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import { shapeFault } from "../playbook/shape.ts";
import type { Dialect, Editor } from "../playbook/versions/dialect.ts";
import { storedBy } from "../playbook/versions/features.ts";
import { setDispatchers } from "../refactor/dispatchers.ts";
import { APP_DETAILS } from "./blocks/action.ts";
import { expandBlock, orderedKeysOf } from "./blocks/block.ts";
import { listOf, type ShortBlock } from "./blocks/kind.ts";
import { edgesFor, type Lanes, lanesOf, nextsOf } from "./flow.ts";
import { mapAll, mistake, unknownName, within } from "./mistakes.ts";

export const START = "on_start";
export const END = "on_finish";
/** Each holds unless a block has that name itself. */
export const ALIASES = new Map([
  ["start", START],
  ["end", END],
]);

export class Draft {
  readonly editor: Editor;
  readonly keyOrder: Map<string, readonly string[]>;
  /** What the author should know about the changes. */
  readonly notes: string[] = [];
  /** The ids of the blocks whose action, function or child was chosen here, and whose form is still to be looked up. */
  private readonly chosen = new Set<string>();
  private names = new Map<string, Block>();
  private lastId = -1;

  constructor(
    readonly playbook: Playbook,
    { dialect, keyOrder = new Map() }: Partial<EditorState> & { dialect: Dialect },
  ) {
    this.editor = { ...storedBy(playbook.coa.schema), dialect };
    this.keyOrder = new Map(keyOrder);
    this.reindex();
  }

  get blocks(): Block[] {
    return Object.values(this.playbook.coa.data.nodes);
  }

  get edges(): Edge[] {
    this.playbook.coa.data.edges ??= [];
    return this.playbook.coa.data.edges;
  }

  /** What the compiler needs to give the Python in this draft's order and style. */
  get state(): EditorState {
    return { dialect: this.editor.dialect, keyOrder: this.keyOrder };
  }

  get unfilled(): Block[] {
    return this.blocks.filter(({ id }) => this.chosen.has(id));
  }

  /** Notes that a block's form is to be looked up, unless its short form says it all. */
  noteChoice({ id }: Block, short: ShortBlock): void {
    const isOpenAction = short.type === "action" && APP_DETAILS.some((field) => short[field] === undefined);
    if (isOpenAction || short.type === "custom_function" || short.type === "playbook") this.chosen.add(id);
    else this.chosen.delete(id);
  }

  /** Its function, or the whole file, is hand-written, so the canvas no longer decides what runs. */
  isTakenOver({ customCode }: Block): boolean {
    return !!customCode || !!this.playbook.coa.data.customCode;
  }

  /** Call after changing names or ids directly. An id that anything still mentions is never given out again. */
  reindex(): void {
    const { blocks } = this;
    this.names = new Map([
      ...blocks.map((block) => [functionName(block), block] as const),
      ...blocks.map((block) => [block.data.functionName, block] as const),
    ]);
    for (const { id, data } of blocks) this.reserve([id, ...(data.advanced?.notRequiredJoins ?? [])]);
    for (const { sourceNode, targetNode } of this.edges) this.reserve([sourceNode, targetNode]);
  }

  reserve(ids: unknown[]): void {
    for (const id of ids) if (/^\d{1,9}$/.test(String(id))) this.lastId = Math.max(this.lastId, Number(id));
  }

  freshId(): string {
    this.lastId += 1;
    return String(this.lastId);
  }

  has(name: string): boolean {
    return this.names.has(name) || this.names.has(identifier(name));
  }

  /** Takes a function name or a label. */
  named(name: string): Block {
    const block =
      this.names.get(name) ??
      this.names.get(identifier(name)) ??
      this.names.get(ALIASES.get(name.toLowerCase()) ?? "") ??
      this.blocks.find(({ data }) => data.advanced?.customName === name);
    if (block) return block;
    const shown = [...this.names.keys()].map((key) => (key === START ? "start" : key === END ? "end" : key));
    throw mistake(unknownName("block", name, shown));
  }

  /** Adds a node with no edges. `key` is what `named` knows it by. */
  add(key: string, short: ShortBlock, id = this.freshId()): Block {
    if (this.names.size > 2 * LIMITS.blocks) throw mistake(`A playbook may have up to ${LIMITS.blocks} blocks.`);
    const block = expandBlock(short, { id, name: key }, this.editor);
    this.store(block, short);
    this.noteChoice(block, short);
    this.names.set(key, block);
    if (!this.names.has(identifier(key))) this.names.set(identifier(key), block);
    return block;
  }

  /** Puts a node in the playbook. Only `extra` can make it malformed. */
  store(block: Block, short: ShortBlock): void {
    const { coa } = this.playbook;
    const fault = short.extra && shapeFault({ coa: { schema: coa.schema, data: { nodes: { [block.id]: block } } } });
    if (fault) throw mistake(`Expected ${fault.expected}.`, "extra", ...fault.path.slice(4));
    coa.data.nodes[block.id] = block;
    this.keyOrder.set(block.id, orderedKeysOf(short));
  }

  /** The ids that each `next` of a short form names; undefined where it is left out. */
  targetsOf(short: ShortBlock): (string[] | undefined)[] {
    return mapAll(
      nextsOf(short),
      ({ path, names }) => names && within(path, () => mapAll(names, (name) => this.target(name).id)),
    );
  }

  target(name: string): Block {
    const block = this.named(name);
    if (block.type === "start") throw mistake("Nothing can lead to Start.");
    return block;
  }

  lanes(block: Block): Lanes {
    return lanesOf(
      block,
      this.edges.filter(({ sourceNode }) => sourceNode === block.id),
    );
  }

  /** Replaces the edges that leave a block. Those that stay keep their place in the file and their other fields. */
  rewire(block: Block, lanes: Lanes): void {
    const old = this.edges.filter(({ sourceNode }) => sourceNode === block.id);
    const byTarget = new Map(old.map((edge) => [edge.targetNode, edge]));
    const fresh = edgesFor(block, lanes, [...byTarget.keys()]).map((edge) => {
      const kept = byTarget.get(edge.targetNode);
      const conditions = edge.conditions?.toSorted((a, b) => placeIn(kept, a.index) - placeIn(kept, b.index));
      return { ...edge, ...kept, conditions };
    });
    const others = this.edges.flatMap((edge) => (edge.sourceNode === block.id ? fresh.splice(0, 1) : edge));
    this.playbook.coa.data.edges = [...others, ...fresh];
  }

  setDispatchers(prompt: Block, names: unknown): void {
    const dispatcher = (name: string) => {
      const block = this.named(name);
      if (!isAction(block)) throw mistake(`${name} is not an action, so it cannot send a prompt.`);
      return block;
    };
    setDispatchers(
      this.playbook,
      prompt,
      within(["sent_by"], () => mapAll(listOf(names as ShortBlock["optional"]), dispatcher)),
    );
  }

  setOptionalJoins(block: Block, optional: ShortBlock["optional"]): void {
    const blocks = within(["optional"], () => mapAll(listOf(optional), (name) => this.named(name)));
    const entries = blocks.map(({ id, data }) => (this.editor.stores("optionalJoinIds") ? id : data.functionName));
    if (entries.length > 0) block.data.advanced = { ...block.data.advanced, notRequiredJoins: entries };
    else delete block.data.advanced?.notRequiredJoins;
  }
}

function placeIn(edge: Edge | undefined, branch: unknown): number {
  const place = edge?.conditions?.findIndex(({ index }) => index === branch) ?? -1;
  return place < 0 ? Number.MAX_SAFE_INTEGER : place;
}
