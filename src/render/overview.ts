// A playbook's blocks and edges as plain data, for lists and summaries.
import { branchLabels, describeBlock } from "../playbook/describe.ts";
import { editorMarks } from "../playbook/editor-marks.ts";
import { Graph } from "../playbook/graph.ts";
import type { Playbook } from "../playbook/schema.ts";

type NamedPlaybook = { name: string; pair: { path: string }; playbook: Playbook };

export function overview({ name, pair, playbook }: NamedPlaybook) {
  const { coa } = playbook;
  const graph = new Graph(playbook);
  const nameOf = (id: string) => graph.block(id)?.data.functionName ?? `(missing block ${id})`;
  return {
    path: pair.path,
    name,
    type: coa.playbook_type ?? "automation",
    description: coa.data.description ?? "",
    category: playbook.category ?? "",
    labels: playbook.labels ?? [],
    tags: playbook.tags ?? [],
    schema: coa.schema,
    version: coa.version ?? "",
    inputs: (coa.input_spec ?? []).map(({ name, description }) => ({ name, description: description ?? "" })),
    outputs: (coa.output_spec ?? []).map(({ name, datapaths }) => ({ name, datapaths: datapaths ?? [] })),
    blocks: graph.blocks.map((block) => ({
      id: block.id,
      name: block.data.functionName,
      type: block.type,
      does: describeBlock(block),
    })),
    edges: (coa.data.edges ?? []).map((edge) => {
      const source = graph.block(edge.sourceNode);
      return {
        from: nameOf(edge.sourceNode),
        to: nameOf(edge.targetNode),
        branches: source ? branchLabels(source, edge) : [],
      };
    }),
  };
}

export function graphSummary(item: NamedPlaybook) {
  const { blocks, edges, path, ...shown } = overview(item);
  const { data, playbook_trigger } = item.playbook.coa;
  const nodes = Object.values(data.nodes);
  const marked = (kind: "errors" | "warnings") => nodes.filter((block) => editorMarks(block, kind).length > 0).length;
  return {
    ...shown,
    trigger: playbook_trigger ?? null,
    hash: data.hash ?? null,
    node_count: blocks.length,
    edge_count: edges.length,
    custom_name_count: nodes.filter((block) => block.data.advanced?.customName).length,
    nodes_with_errors: marked("errors"),
    nodes_with_warnings: marked("warnings"),
  };
}
