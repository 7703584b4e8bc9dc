// What `query --where` and team rules can ask about blocks and playbooks.

import { callOf } from "../analysis/callees.ts";
import { evaluate, MAX_STEPS } from "../languages/query/evaluate.ts";
import { parseQuery } from "../languages/query/parse.ts";
import { calleeOf, isAction, isLooping } from "../playbook/blocks.ts";
import type { Graph } from "../playbook/graph.ts";
import { referencesOf } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";

export const TARGETS = ["blocks", "playbooks"] as const;
export type Target = (typeof TARGETS)[number];

const namesOf = (blocks: Block[]) => blocks.map(({ data }) => data.functionName);
const calledName = (block: Block, kind: string) => (callOf(block)?.kind === kind ? callOf(block)?.name : undefined);
const actionOf = (block: Block) => (isAction(block) ? block.data : undefined);

const BLOCK_FIELDS: Record<string, (block: Block, graph: Graph) => unknown> = {
  name: ({ data }) => data.functionName,
  type: ({ type }) => type,
  label: ({ data }) => data.advanced?.customName ?? "",
  note: ({ data }) => data.advanced?.note ?? "",
  description: ({ data }) => data.advanced?.description ?? "",
  action: (block) => actionOf(block)?.action,
  actionType: (block) => actionOf(block)?.actionType,
  app: (block) => actionOf(block)?.connector,
  assets: (block) => actionOf(block)?.connectorConfigs ?? [],
  parameters: (block) =>
    block.type === "utility"
      ? Object.assign({}, ...Object.values(block.data.values ?? {}))
      : actionOf(block)?.parameters,
  reviewer: ({ data }) => data.advanced?.reviewer,
  child: (block) => calledName(block, "playbook"),
  customFunction: (block) => calledName(block, "function"),
  repository: (block) => callOf(block)?.repository,
  calls: calleeOf,
  datapaths: (block, { playbook }) => referencesOf(playbook, block).map(({ value }) => value),
  code: ({ customCode, userCode }) => customCode ?? userCode ?? "",
  loops: isLooping,
  next: (block, graph) => namesOf(graph.successors(block)),
  previous: (block, graph) => namesOf(graph.predecessors(block)),
  data: ({ data }) => data,
};

type Facts = Record<string, unknown>;
interface Whole {
  name: string;
  graph: Graph;
  blocks: Facts[];
}

const gathered =
  (field: string) =>
  ({ blocks }: Whole) => [...new Set(blocks.flatMap((block) => block[field] ?? []))];

const PLAYBOOK_FIELDS: Record<string, (whole: Whole) => unknown> = {
  name: ({ name }) => name,
  type: ({ graph }) => graph.playbook.coa.playbook_type,
  category: ({ graph }) => graph.playbook.category ?? "",
  description: ({ graph }) => graph.playbook.coa.data.description ?? "",
  notes: ({ graph }) => graph.playbook.coa.data.notes ?? "",
  labels: ({ graph }) => graph.playbook.labels ?? [],
  tags: ({ graph }) => graph.playbook.tags ?? [],
  draft: ({ graph }) => graph.playbook.draft_mode === true,
  python: ({ graph }) => String(graph.playbook.coa.python_version ?? ""),
  inputs: ({ graph }) => (graph.playbook.coa.input_spec ?? []).map(({ name }) => name),
  outputs: ({ graph }) => (graph.playbook.coa.output_spec ?? []).map(({ name }) => name),
  blocks: ({ blocks }) => blocks,
  actions: gathered("action"),
  apps: gathered("app"),
  assets: gathered("assets"),
  children: gathered("child"),
  customFunctions: gathered("customFunction"),
};

export const FIELDS: Record<Target, string[]> = {
  blocks: [...Object.keys(BLOCK_FIELDS), "block", "playbook"],
  playbooks: [...Object.keys(PLAYBOOK_FIELDS), "playbook"],
};

/** The blocks that match; for a query on playbooks, `[undefined]` if the playbook does. */
export type Query = (name: string, graph: Graph) => (Block | undefined)[];

export function compileQuery(where: string, target: Target): Query {
  const expression = parseQuery(where, FIELDS[target]);
  const blockFields = Object.entries(BLOCK_FIELDS);
  return (name, graph) => {
    const blocks = graph.blocks.map(
      (block): Facts => Object.fromEntries(blockFields.map(([field, read]) => [field, read(block, graph)])),
    );
    const playbook: Facts = Object.fromEntries(
      Object.entries(PLAYBOOK_FIELDS).map(([field, read]) => [field, read({ name, graph, blocks })]),
    );
    const budget = { steps: MAX_STEPS };
    if (target === "playbooks") return evaluate(expression, { ...playbook, playbook }, budget) ? [undefined] : [];
    return graph.blocks.filter((_, at) => evaluate(expression, { ...blocks[at], block: blocks[at], playbook }, budget));
  };
}
