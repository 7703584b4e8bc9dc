import * as z from "zod";
import { blockPython, wantedBlock } from "../../compile/block-python.ts";
import { defineOperation } from "../../gate/operation.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { loadOneGraph } from "../../project/one-graph.ts";
import { overview } from "../../render/overview.ts";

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
    const loaded = await loadOneGraph(path, context);
    if (block === undefined) return overview(loaded);
    if (!("lines" in loaded)) return blockPython(loaded, block);
    const { data, customCode } = wantedBlock(loaded.playbook, block, loaded.pair.path);
    return { path: loaded.pair.path, block: data.functionName, python: customCode ?? "" };
  },
  text: (shown, style) => ("python" in shown ? shown.python : overviewText(shown, style)),
});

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
