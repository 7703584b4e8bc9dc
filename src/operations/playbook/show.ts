import * as z from "zod";
import { compileLikeSaved } from "../../compile/fit.ts";
import { splitSaved } from "../../compile/saved-sections.ts";
import { defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { didYouMean } from "../../platform/text.ts";
import { branchLabels, describeBlock, displayName } from "../../playbook/describe.ts";
import { Graph } from "../../playbook/graph.ts";
import { normalisePython } from "../../playbook/seal.ts";
import { type LoadedPlaybook, loadOnePlaybook } from "../../sources/load.ts";

export default defineOperation({
  name: "playbook_show",
  description: "Show a playbook's summary, inputs, outputs, blocks and edges, or one block's Python.",
  toolset: "playbook",
  effect: "read-files",
  input: z.object({
    path: z.string().default(".").describe("A playbook's .json or .py, an archive, REV:path or soar:REPO/NAME."),
    block: z.string().optional().describe("Show this block's Python, by name or id."),
  }),
  command: {
    words: "show",
    positionals: ["path"],
    examples: ["Phishing_Triage.json", "Phishing_Triage.json --block block_url"],
  },

  async run({ path, block }, context) {
    const loaded = await loadOnePlaybook(path, context);
    return block === undefined ? overview(loaded) : blockPython(loaded, block);
  },
  text: (shown, style) => ("python" in shown ? shown.python : overviewText(shown, style)),
});

export function overview({ name, pair, playbook }: LoadedPlaybook) {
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

/** The saved code, which is what runs; the graph's where the `.py` lacks it. */
export function blockPython({ playbook, python, pair }: LoadedPlaybook, wanted: string) {
  const graph = new Graph(playbook);
  const block =
    graph.named(wanted) ?? graph.block(wanted) ?? graph.blocks.find((candidate) => displayName(candidate) === wanted);
  if (!block) {
    const names = graph.blocks.map(({ data }) => data.functionName);
    throw new InputError(
      `${pair.path}: has no block "${wanted}".${didYouMean(wanted, names) || ` Its blocks are: ${names.join(", ")}.`}`,
    );
  }
  const { sections } = compileLikeSaved(playbook, python);
  const generated = new Set(sections.map(({ name }) => name));
  const saved = new Map(
    splitSaved(normalisePython(python ?? ""), (name) => generated.has(name)).map(({ name, text }) => [name, text]),
  );
  const own = sections.filter((section) => section.block === block || section.role === "file");
  return {
    path: pair.path,
    block: block.data.functionName,
    python: own
      .map(({ name, text }) => saved.get(name) || text)
      .join("")
      .trimEnd(),
  };
}

function overviewText(shown: ReturnType<typeof overview>, style: Style): string {
  const part = (title: string, rows: string[][]) =>
    rows.length === 0 ? [] : ["", style.bold(title), ...table(rows).map((line) => `  ${line}`)];
  const facts = [
    ["type", shown.type],
    ["category", shown.category],
    ["labels", shown.labels.join(", ")],
    ["tags", shown.tags.join(", ")],
    ["saved by", `SOAR ${shown.version}, schema ${shown.schema}`],
  ];
  return [
    style.bold(shown.name),
    ...(shown.description ? [shown.description] : []),
    ...part(
      "Summary",
      facts.filter(([, value]) => value),
    ),
    ...part(
      "Inputs",
      shown.inputs.map(({ name, description }) => [name, description]),
    ),
    ...part(
      "Outputs",
      shown.outputs.map(({ name, datapaths }) => [name, datapaths.join(", ")]),
    ),
    ...part(
      "Blocks",
      shown.blocks.map(({ id, name, type, does }) => [id, name, type, does]),
    ),
    ...part(
      "Edges",
      shown.edges.map(({ from, to, branches }) => [from, "->", to, branches.join(", ")]),
    ),
  ].join("\n");
}
