import { isKnownType } from "../playbook/block-types/index.ts";
import { dispatchersOf, functionName, isLooping } from "../playbook/blocks.ts";
import { type FunctionRole, generatedName } from "../playbook/generated-names.ts";
import { Graph } from "../playbook/graph.ts";
import { hasJoin, Joins } from "../playbook/joins.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { type Dialect, dialectOf } from "../playbook/versions/dialect.ts";
import { EMITTERS } from "./blocks/index.ts";
import type { BlockContext, Emitter } from "./context.ts";
import { callbackBody, dispatchBody, needsCallbackFunction } from "./flow.ts";
import { customFunctionText, functionText, headerText } from "./function-text.ts";
import { joinBody } from "./join.ts";
import { type KeyOrder, orderKeys } from "./key-order.ts";
import { loopBody } from "./loop.ts";
import { type Paragraph, quote } from "./python-text.ts";

/** What the editor knew when it wrote the Python, and the graph does not record. `editor-state.ts` recovers it. */
export interface EditorState {
  dialect: Dialect;
  keyOrder: KeyOrder;
}

/** One function of the Python with the blank lines after it, or the header, or a file that the user took over. */
export interface Section {
  role: "header" | "file" | FunctionRole;
  /** The function's name; empty for the header and a whole file. */
  name: string;
  block?: Block;
  text: string;
}

export interface Compiled {
  playbook: Playbook;
  python: string;
  sections: Section[];
  state: EditorState;
}

/** The Python that the editor would save for this graph. To write it, go through `sealedPair`, which refuses what `blockers.ts` finds. */
export function compile(playbook: Playbook, given: Partial<EditorState> = {}): Compiled {
  const state = { dialect: given.dialect ?? dialectOf(playbook), keyOrder: given.keyOrder ?? new Map() };
  const { customCode } = playbook.coa.data;
  if (customCode)
    return { python: customCode, sections: [{ role: "file", name: "", text: customCode }], state, playbook };

  const graph = new Graph(playbook);
  const joins = new Joins(graph, state.dialect);
  const sections: Section[] = [{ role: "header", name: "", text: headerText(playbook) }];
  const rank = ({ type }: Block) => (type === "start" ? -1 : type === "end" ? 1 : 0);
  for (const block of graph.blocks.toSorted((a, b) => rank(a) - rank(b))) {
    const context = contextFor(block, graph, state);
    const body = block.customCode ? [] : emit(block, context);
    if (body) sections.push(...sectionsOf(body, context, joins));
  }
  return { python: sections.map(({ text }) => text).join(""), sections, state, playbook };
}

function contextFor(block: Block, graph: Graph, { dialect, keyOrder }: EditorState): BlockContext {
  const scope = block.data.advanced?.scope;
  return {
    block,
    name: functionName(block),
    graph,
    dialect,
    scope: scope && scope !== "default" ? `scope=${quote(scope)}` : undefined,
    ordered: (keys) => orderKeys(keys, keyOrder.get(block.id)),
  };
}

function emit(block: Block, context: BlockContext): Paragraph[] | undefined {
  return isKnownType(block.type) ? (EMITTERS[block.type] as Emitter<Block>)(block, context) : undefined;
}

function sectionsOf(body: Paragraph[], context: BlockContext, joins: Joins): Section[] {
  const { block, graph } = context;
  const section = (role: FunctionRole, paragraphs: Paragraph[], custom?: string | null): Section => {
    const name = generatedName(role, context.name);
    const text = custom ? customFunctionText(custom) : functionText(role, paragraphs, context);
    const gap = block.type === "end" ? "" : custom || block.type === "start" ? "\n\n" : "\n\n\n";
    return { role, name, block, text: text + gap };
  };
  return [
    hasJoin(graph, block) && section("join", joinBody(joins.of(block), context), block.joinCustomCode),
    isLooping(block) && section("loop", loopBody(context)),
    section("block", body, block.customCode),
    dispatchersOf(block).length > 0 && section("dispatch", dispatchBody(context)),
    needsCallbackFunction(context) && section("callback", callbackBody(context)),
  ].filter((candidate) => candidate !== false);
}
