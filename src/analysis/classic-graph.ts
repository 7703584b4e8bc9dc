// The graph of a classic playbook, read from its Python. It is for showing and searching, and is never compiled or saved.
import { readPython } from "../languages/python/read.ts";
import { ancestorsOf, type Node } from "../languages/python/tree.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { Lines } from "../platform/lines.ts";
import { conditionsOf } from "../playbook/blocks.ts";
import type { FunctionRole } from "../playbook/generated-names.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import { reachedFrom } from "../playbook/walks.ts";
import { type ClassicFunction, isTest, settingsOf } from "./classic-blocks.ts";
import { ClassicValues } from "./classic-values.ts";
import { descendantsOf } from "./statements.ts";

/** By the name of a Python function, the block that it is part of. */
export type Owners = Record<string, { block: string; role: FunctionRole; elseBranch?: number }>;

interface TopLevelFunction extends ClassicFunction {
  /** Where it calls a function by name, or hands one over as a callback. */
  handovers: Node[];
}

export interface ClassicGraph {
  /** Each block's `customCode` holds its functions. */
  playbook: Playbook;
  /** Where each block's function starts in the `.py`. */
  lines: Map<Block, number>;
}

export function classicGraph(document: JsonObject, python: string, ownersByName: Owners): ClassicGraph {
  const owners = new Map(Object.entries(ownersByName));
  const functions = functionsOf(python);
  const blocks = new Map<string, Block>();
  const lines = new Map<Block, number>();
  const inPython = new Lines(python);
  for (const own of functions.values()) {
    if (owners.get(own.name)?.role !== "block") continue;
    const { type, data } = settingsOf(own);
    const block = { id: String(blocks.size), type, x: 0, y: 0, data: { ...data, functionName: own.name } } as Block;
    blocks.set(own.name, block);
    lines.set(block, inPython.numberAt(own.node.from));
  }

  const edges = new Map<string, Edge>();
  const connect = (source: Block, target: Block, index?: number) => {
    const id = `${source.id} ${target.id}`;
    const edge = edges.get(id) ?? { sourceNode: source.id, targetNode: target.id };
    if (index !== undefined && !edge.conditions?.some((other) => other.index === index))
      edge.conditions = [...(edge.conditions ?? []), { index }];
    edges.set(id, edge);
  };
  /** A function that is no block stands for all that it hands over to. */
  const throughHelpers = (name: string) =>
    reachedFrom([name], (one) =>
      owners.has(one) ? [] : (functions.get(one)?.handovers ?? []).map(({ text }) => text),
    );
  for (const own of functions.values()) {
    const { block: name = "", role, elseBranch } = owners.get(own.name) ?? {};
    const source = blocks.get(name);
    if (!source) continue;
    source.customCode = [source.customCode, own.node.text.trimEnd()].filter(Boolean).join("\n\n");
    if (elseBranch && source.type === "decision") conditionsOf(source).push({ type: "else" });
    for (const handover of own.handovers) {
      for (const next of throughHelpers(handover.text).flatMap((one) => owners.get(one) ?? [])) {
        const target = blocks.get(next.block);
        const isInside = target === source && (role === "join" || next.role === "callback");
        if (target && !isInside)
          connect(source, target, role === "block" ? branchOf(handover, own, source) : undefined);
      }
    }
  }
  // SOAR calls `on_finish` itself, once no branch has anything left to do.
  const end = blocks.get("on_finish");
  const leadOn = new Set([...edges.values()].map(({ sourceNode }) => sourceNode));
  for (const block of blocks.values()) if (end && block !== end && !leadOn.has(block.id)) connect(block, end);
  return { playbook: playbookOf(document, [...blocks.values()], [...edges.values()]), lines };
}

/** Of two with one name, the later counts, as in Python. */
function functionsOf(python: string): Map<string, TopLevelFunction> {
  const facts = readPython(python);
  const calls = new Map(facts.calls.map((call) => [call.node, call]));
  const names = new Map(facts.names.map((name) => [name.node, name]));
  const isTopLevel = (node: Node) => ancestorsOf(node).every(({ type }) => type !== "Body");
  const functions = new Map<string, TopLevelFunction>();
  for (const { node, name } of facts.definitions.filter(({ node }) => isTopLevel(node))) {
    const inside = descendantsOf(node);
    const own = inside.flatMap((one) => calls.get(one) ?? []);
    functions.set(name.text, {
      name: name.text,
      node,
      calls: phantomCallsIn({ ...facts, calls: own }),
      values: new ClassicValues(inside.flatMap((one) => names.get(one) ?? [])),
      handovers: own.flatMap(({ callee, keywords }) => [callee, keywords.get("callback") ?? []].flat()),
    });
  }
  return functions;
}

/** A call under an `if` belongs to the last test before it. One that follows all the tests bare is the else. */
function branchOf(handover: Node, { calls }: ClassicFunction, block: Block): number | undefined {
  const conditions = conditionsOf(block);
  const passed = calls.filter((call) => isTest(call) && call.node.from < handover.from).length;
  if (conditions.length === 0 || passed === 0) return undefined;
  if (ancestorsOf(handover).some(({ type }) => type === "IfStatement")) return passed - 1;
  return conditions[passed]?.type === "else" ? passed : undefined;
}

function playbookOf(document: JsonObject, blocks: Block[], edges: Edge[]): Playbook {
  const objectIn = (holder: JsonObject, key: string) => (isObject(holder[key]) ? holder[key] : {});
  const text = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value) : "");
  const texts = (list: unknown) => (Array.isArray(list) ? list.map(text) : []);
  const coa = objectIn(document, "coa");
  const { description, notes } = objectIn(coa, "data");
  const nodes = Object.fromEntries(blocks.map((block) => [block.id, block]));
  return {
    category: text(document.category),
    draft_mode: document.draft_mode === true,
    labels: texts(document.labels),
    tags: texts(document.tags),
    coa: {
      playbook_type: "classic",
      schema: text(coa.schema),
      version: text(coa.version),
      python_version: text(coa.python_version),
      data: { nodes, edges, description: text(description), notes: text(notes) },
    },
  };
}
