// Parts of what `show` gives, for a playbook on the instance.
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { isAction } from "../../playbook/blocks.ts";
import { displayName } from "../../playbook/describe.ts";
import { slotsOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { graphSummary, overview } from "../../render/overview.ts";
import { openGraph } from "../../ship/revision.ts";
import { recordText } from "../soar-text.ts";
import { playbook_id } from "./playbook-id.ts";

const part = z.string().optional();
const holds = (text: string, wanted = "") => text.toLowerCase().includes(wanted.toLowerCase());

export function summaryText({ inputs, outputs, ...facts }: ReturnType<typeof graphSummary>, style: Style): string {
  const names = (ports: { name: string }[]) => ports.map(({ name }) => name);
  return recordText({ ...facts, inputs: names(inputs), outputs: names(outputs) }, style);
}

const summary = defineOperation({
  name: "soar_get_playbook_graph_summary",
  description: "Summarise a playbook's graph: type, trigger, inputs, outputs and counts of blocks and edges.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id }),
  command: { words: "soar playbook summary", positionals: ["playbook_id"], examples: ["local/Phishing_Triage"] },
  async run({ playbook_id }, context) {
    const { row, item, currentId } = await openGraph(playbook_id, context);
    return { id: row.id, current_id: currentId, ...graphSummary(item) };
  },
  text: summaryText,
});

const nodes = defineOperation({
  name: "soar_list_playbook_nodes",
  description: "List a playbook's blocks: type, app, action, assets and position.",
  toolset: "graph",
  effect: "read",
  input: z.object({
    playbook_id,
    include_parameters: z.boolean().optional().describe("Add each block's values and datapaths."),
    type_filter: part.describe("Part of a block type."),
    function_name_contains: part.describe("Part of a block's name."),
  }),
  command: { words: "soar playbook nodes", positionals: ["playbook_id"], examples: ["4 --type-filter action"] },
  async run({ playbook_id, include_parameters, type_filter, function_name_contains }, context) {
    const { row, item } = await openGraph(playbook_id, context);
    const chosen = overview(item).blocks.filter(
      ({ type, name }) => holds(type, type_filter) && holds(name, function_name_contains),
    );
    const nodes = chosen.map((shown) => {
      const block = item.playbook.coa.data.nodes[shown.id] as Block;
      const {
        connector: app,
        action,
        connectorConfigs: assets,
      } = isAction(block) ? block.data : ({} as Block<"action">["data"]);
      // As name and value, so that redaction knows a secret by its name.
      const parameters = slotsOf(item.playbook, block).map(({ field, use, value }) => ({ name: field ?? use, value }));
      return {
        ...shown,
        label: displayName(block),
        app,
        action,
        assets,
        x: block.x,
        y: block.y,
        parameters: include_parameters ? parameters : undefined,
      };
    });
    return { id: row.id, name: item.name, nodes };
  },
  text: ({ nodes }) =>
    [
      ...table([
        ["id", "name", "type", "position", "does"],
        ...nodes.flatMap(({ id, name, type, x, y, does, parameters = [] }) => [
          [id, name, type, `${x}, ${y}`, does],
          ...parameters.map(({ name, value }) => ["", "", "", "", `  ${name}: ${value}`]),
        ]),
      ]),
      count(nodes.length, "block"),
    ].join("\n"),
});

const edges = defineOperation({
  name: "soar_list_playbook_edges",
  description: "List a playbook's edges, each with its branch.",
  toolset: "graph",
  effect: "read",
  input: z.object({
    playbook_id,
    edge_from: part.describe("The id, or part of the name, of the block it leaves."),
    edge_to: part.describe("The same, of the block it enters."),
  }),
  command: { words: "soar playbook edges", positionals: ["playbook_id"], examples: ["4 --edge-from is_malicious"] },
  async run({ playbook_id, edge_from, edge_to }, context) {
    const { row, item } = await openGraph(playbook_id, context);
    const is = (name: string, wanted = "") => {
      const byId = Object.values(item.playbook.coa.data.nodes).find(({ id }) => id === wanted);
      return byId ? name === byId.data.functionName : holds(name, wanted);
    };
    return {
      id: row.id,
      name: item.name,
      edges: overview(item).edges.filter(({ from, to }) => is(from, edge_from) && is(to, edge_to)),
    };
  },
  text: ({ edges }) =>
    [
      ...table(edges.map(({ from, to, branches }) => [from, "->", to, branches.join(", ")])),
      count(edges.length, "edge"),
    ].join("\n"),
});

export default [summary, nodes, edges];
