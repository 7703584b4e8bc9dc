import { isKnownType } from "../playbook/block-types/index.ts";
import { dispatchersOf, functionName, isLooping } from "../playbook/blocks.ts";
import { essenceOfBlock } from "../playbook/field-classes.ts";
import { type FunctionRole, generatedName } from "../playbook/generated-names.ts";
import { Graph } from "../playbook/graph.ts";
import { hasJoin, Joins } from "../playbook/joins.ts";
import { soarJson } from "../playbook/json.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { isUnderstood } from "../playbook/shape.ts";
import { type Dialect, dialectOf } from "../playbook/versions/dialect.ts";
import { EMITTERS } from "./blocks/index.ts";
import type { BlockContext, Emitter } from "./context.ts";
import { callbackBody, dispatchBody, needsCallbackFunction, nextFunctions } from "./flow.ts";
import { customFunctionText, functionText, headerText } from "./function-text.ts";
import { joinBody } from "./join.ts";
import { type KeyOrder, orderKeys } from "./key-order.ts";
import { loopBody } from "./loop.ts";
import type { KnowsBetter } from "./meaning/compare-functions.ts";
import { type Paragraph, quote } from "./python-text.ts";

/** What the editor knew when it wrote the Python, and the graph does not record. `editor-state.ts` and `drift.ts` recover it. */
export interface EditorState {
  dialect: Dialect;
  keyOrder: KeyOrder;
  /** The saved text of functions that we would write otherwise or cannot write, by their `generated` text. */
  kept?: ReadonlyMap<string, KeptFunction>;
}

/** It is used in place of ours for as long as the graph gives the same there. */
export interface KeptFunction {
  name: string;
  role: Section["role"];
  blockId?: string;
  text: string;
  /** The seal held, so the text is an editor's and not a person's. */
  isSealed: boolean;
  knowsBetter?: KnowsBetter;
}

/** One function of the Python with the blank lines after it, or the header, or a file that the user took over. */
export interface Section {
  role: "header" | "file" | FunctionRole;
  /** The function's name; empty for the header and a whole file. */
  name: string;
  block?: Block;
  text: string;
  /** What we make of the graph. Where we cannot write the function, it only tells one state of the graph from another. */
  generated: string;
  /** We do not know the editor's code here, so `text` is the saved one or empty. */
  isUnknown?: boolean;
}

export interface Compiled {
  playbook: Playbook;
  python: string;
  sections: Section[];
  state: EditorState;
}

/** The Python that the editor would save for this graph. To write it, go through `sealedPair`, which refuses what `blockers.ts` finds. */
export function compile(playbook: Playbook, given: Partial<EditorState> = {}): Compiled {
  const state = {
    dialect: given.dialect ?? dialectOf(playbook),
    keyOrder: given.keyOrder ?? new Map(),
    kept: given.kept,
  };
  const sections = generate(playbook, state);
  for (const section of state.kept?.size ? sections : []) {
    const kept = state.kept?.get(section.generated)?.text;
    // A function that was the last in its file has no line end.
    if (kept !== undefined)
      section.text = section === sections.at(-1) ? kept.trimEnd() : kept.replace(/[^\n]$/, "$&\n\n\n");
  }
  return { python: sections.map(({ text }) => text).join(""), sections, state, playbook };
}

function generate(playbook: Playbook, state: EditorState): Section[] {
  const whole = (role: "file" | "header", text: string) => ({ role, name: "", text, generated: text });
  const { customCode } = playbook.coa.data;
  if (customCode) return [whole("file", customCode)];

  const graph = new Graph(playbook);
  const joins = new Joins(graph, state.dialect);
  const sections: Section[] = [whole("header", headerText(playbook))];
  const rank = ({ type }: Block) => (type === "start" ? -1 : type === "end" ? 1 : 0);
  for (const block of graph.blocks.toSorted((a, b) => rank(a) - rank(b)))
    sections.push(...sectionsOf(contextFor(block, graph, state), joins));
  return sections;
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

function sectionsOf(context: BlockContext, joins: Joins): Section[] {
  const { block, graph } = context;
  const section = (role: FunctionRole, body: () => Paragraph[], custom?: string | null): Section => {
    const gap = block.type === "end" ? "" : custom || block.type === "start" ? "\n\n" : "\n\n\n";
    const text = (custom ? customFunctionText(custom) : functionText(role, body(), context)) + gap;
    return { role, name: generatedName(role, context.name), block, text, generated: text };
  };
  const unknown = (role: FunctionRole, dependsOn: unknown): Section => {
    const name = generatedName(role, context.name);
    return { role, name, block, text: "", generated: soarJson([name, dependsOn]), isUnknown: true };
  };

  const sections: Section[] = [];
  if (hasJoin(graph, block)) {
    const join = joins.of(block);
    // Whether a join waits for a block of an unknown type is not known either.
    const isKnown = block.joinCustomCode || join.awaited.every(({ type }) => isKnownType(type));
    sections.push(
      isKnown
        ? section("join", () => joinBody(join, context), block.joinCustomCode)
        : unknown("join", [join.awaited.map(functionName), join.runsOnce]),
    );
  }
  if (!isUnderstood(block) && !block.customCode) {
    const edges = graph.edgesFrom(block).map(({ conditions }) => conditions?.map(({ index }) => index));
    const settings = [essenceOfBlock(graph.playbook, block), nextFunctions(context), edges];
    return [
      ...sections,
      ...(["loop", "block", "dispatch", "callback"] as const).map((role) => unknown(role, settings)),
    ];
  }
  if (isLooping(block)) sections.push(section("loop", () => loopBody(context)));
  sections.push(section("block", () => (EMITTERS[block.type] as Emitter<Block>)(block, context), block.customCode));
  if (dispatchersOf(block).length > 0) sections.push(section("dispatch", () => dispatchBody(context)));
  if (needsCallbackFunction(context)) sections.push(section("callback", () => callbackBody(context)));
  return sections;
}
