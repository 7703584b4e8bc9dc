import * as z from "zod";
import { functionForm } from "../../analysis/forms.ts";
import { declaredIn, MARKER, type Port } from "../../author/functions/header.ts";
import { blockPython, wantedBlock } from "../../compile/block-python.ts";
import { defineOperation } from "../../gate/operation.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { loadAll, onlyFunction, onlyGraph } from "../../project/one-graph.ts";
import { overview } from "../../render/overview.ts";
import type { LoadedDocument } from "../../sources/load.ts";

export default defineOperation({
  name: "playbook_show",
  description: "Show a playbook's summary, inputs, outputs, blocks and edges, one block's Python, or a function.",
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
    const found = await loadAll(path, context);
    const custom = onlyFunction(found);
    if (custom) return functionOverview(custom);
    const loaded = await onlyGraph(path, found);
    if (block === undefined) return overview(loaded);
    if (!("lines" in loaded)) return blockPython(loaded, block);
    const { data, customCode } = wantedBlock(loaded.playbook, block, loaded.pair.path);
    return { path: loaded.pair.path, block: data.functionName, python: customCode ?? "" };
  },
  text: (shown, style) => {
    if ("code" in shown) return functionText(shown, style);
    return "python" in shown ? shown.python : overviewText(shown, style);
  },
});

function functionOverview({ pair, name, document, python = "" }: LoadedDocument) {
  const declared = { ...declaredIn(document), inputs: functionForm(document).inputs };
  const code = python.replace(/\r\n?/g, "\n").split(MARKER).at(-1) ?? "";
  return { path: pair.path, name, kind: "function", ...declared, code };
}

function functionText(
  { name, description, inputs, outputs, code }: ReturnType<typeof functionOverview>,
  style: Style,
): string {
  const details = ({ contains, description }: Port) => [contains.join(", "), description.replace(/\s+/g, " ")];
  return [
    style.bold(`${name} (custom function)`),
    ...(description ? [description] : []),
    ...section(
      "Inputs",
      inputs.map((input) => [input.name, input.isList ? "list" : "item", ...details(input)]),
      style,
    ),
    ...section(
      "Outputs",
      outputs.map((output) => [output.name, ...details(output)]),
      style,
    ),
    ...(code ? ["", style.bold("Code"), code.trimEnd()] : []),
  ].join("\n");
}

function section(title: string, rows: string[][], style: Style): string[] {
  return rows.length === 0 ? [] : ["", style.bold(title), ...table(rows).map((line) => `  ${line}`)];
}

function overviewText(shown: ReturnType<typeof overview>, style: Style): string {
  const part = (title: string, rows: string[][]) => section(title, rows, style);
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
