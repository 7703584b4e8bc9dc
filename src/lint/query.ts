// What `query --where` and team rules can ask about blocks and playbooks.

import type { Kind } from "../analysis/mentions.ts";
import { evaluate, MAX_STEPS } from "../languages/query/evaluate.ts";
import { parseQuery } from "../languages/query/parse.ts";
import { isAction, isLooping } from "../playbook/blocks.ts";
import type { Graph } from "../playbook/graph.ts";
import { referencesOf } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
import { splitReference } from "../refactor/named-settings.ts";
import { BlockUses } from "./block-uses.ts";

export const TARGETS = ["blocks", "playbooks"] as const;
export type Target = (typeof TARGETS)[number];

const namesOf = (blocks: Block[]) => blocks.map(({ data }) => data.functionName);
const calledNames = (references: string[]) => [...new Set(references.map((one) => splitReference(one).name))];
const firstCall = (block: Block, uses: BlockUses) =>
  [...uses.of(block, "playbooks"), ...uses.of(block, "functions")][0];
const used = (kind: Kind) => (block: Block, _: Graph, uses: BlockUses) => uses.of(block, kind);
const actionOf = (block: Block) => (isAction(block) ? block.data : undefined);

const BLOCK_FIELDS: Record<string, (block: Block, graph: Graph, uses: BlockUses) => unknown> = {
  name: ({ data }) => data.functionName,
  type: ({ type }) => type,
  label: ({ data }) => data.advanced?.customName ?? "",
  note: ({ data }) => data.advanced?.note ?? "",
  description: ({ data }) => data.advanced?.description ?? "",
  action: (block, _, uses) => uses.of(block, "actions")[0],
  actions: used("actions"),
  actionType: (block) => actionOf(block)?.actionType,
  app: (block) => actionOf(block)?.connector,
  assets: used("assets"),
  lists: used("lists"),
  parameters: (block) =>
    block.type === "utility"
      ? Object.assign({}, ...Object.values(block.data.values ?? {}))
      : actionOf(block)?.parameters,
  reviewer: ({ data }) => data.advanced?.reviewer,
  child: (block, _, uses) => calledNames(uses.of(block, "playbooks"))[0],
  children: (block, _, uses) => calledNames(uses.of(block, "playbooks")),
  customFunction: (block, _, uses) => calledNames(uses.of(block, "functions"))[0],
  customFunctions: (block, _, uses) => calledNames(uses.of(block, "functions")),
  repository(block, _, uses) {
    const reference = firstCall(block, uses);
    return reference && (splitReference(reference).repository ?? "local");
  },
  calls: (block, _, uses) => firstCall(block, uses),
  datapaths: (block, { playbook }) => referencesOf(playbook, block).map(({ value }) => value),
  code: ({ customCode, userCode }) => customCode ?? userCode ?? "",
  takenOver: ({ customCode }, { playbook: { coa } }) =>
    coa.playbook_type !== "classic" && Boolean(customCode || coa.data.customCode),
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
  actions: gathered("actions"),
  apps: gathered("app"),
  assets: gathered("assets"),
  children: gathered("children"),
  customFunctions: gathered("customFunctions"),
  lists: gathered("lists"),
};

export const FIELDS: Record<Target, string[]> = {
  blocks: [...Object.keys(BLOCK_FIELDS), "block", "playbook"],
  playbooks: [...Object.keys(PLAYBOOK_FIELDS), "playbook"],
};

/** The blocks that match; for a query on playbooks, `[undefined]` if the playbook does. */
export type Query = (name: string, graph: Graph, python?: string) => (Block | undefined)[];

export function compileQuery(where: string, target: Target): Query {
  const expression = parseQuery(where, FIELDS[target]);
  // Some fields mean reading the Python, so those that the expression cannot be asking for are left out.
  const asked = (field: string) => where.includes(field) || /[[\\]/.test(where);
  const blockFields = Object.entries(BLOCK_FIELDS).filter(([field]) => asked(field));
  return (name, graph, python) => {
    const uses = new BlockUses(graph.playbook, python);
    const blocks = graph.blocks.map(
      (block): Facts => Object.fromEntries(blockFields.map(([field, read]) => [field, read(block, graph, uses)])),
    );
    const playbook: Facts = Object.fromEntries(
      Object.entries(PLAYBOOK_FIELDS).map(([field, read]) => [field, read({ name, graph, blocks })]),
    );
    const budget = { steps: MAX_STEPS };
    if (target === "playbooks") return evaluate(expression, { ...playbook, playbook }, budget) ? [undefined] : [];
    return graph.blocks.filter((_, at) => evaluate(expression, { ...blocks[at], block: blocks[at], playbook }, budget));
  };
}
