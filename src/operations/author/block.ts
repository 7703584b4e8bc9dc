// The clipboard's commands. Each loads what it needs when it runs, so that decoding does not pay for building.

import * as z from "zod";
import { type Envelope, playbookIn } from "../../author/clipboard/envelope.ts";
import { decodePayload, encodePayload } from "../../author/clipboard/payload.ts";
import { defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint, reworded } from "../../platform/hint.ts";
import { type Style, table } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { branchLabels, describeBlock } from "../../playbook/describe.ts";
import { Graph } from "../../playbook/graph.ts";
import { parseJson } from "../../playbook/parse.ts";
import { mapping, soar, textOf, typedOf } from "../typed-input.ts";
import { catalogue, instanceFormsFor } from "./forms.ts";

const payloadText = ({ payload }: { payload: string }) => payload;

const decode = defineOperation({
  name: "soar_decode_vpe_block",
  description: "Read a payload copied from SOAR's playbook editor.",
  toolset: "vpe",
  effect: "read-files",
  verbatim: true,
  input: z.object({
    payload: z.string().describe("The base64 text, a file or -."),
    summary_only: z.boolean().default(true).describe("Summarise the JSON."),
    python: z.boolean().optional().describe("Give the blocks' Python."),
  }),
  command: {
    words: "block decode",
    positionals: ["payload"],
    examples: ["copied.txt", "- --python", "copied.txt --json"],
  },

  async run({ payload, python }, context): Promise<Envelope | string> {
    const { text, source } = await textOf(payload, "payload", context);
    const envelope = decodePayload(text, source);
    return python ? (await import("../../project/payloads.ts")).pythonOf(envelope, context) : envelope;
  },
  text(result, style, { summary_only }) {
    if (typeof result === "string") return result;
    return summary_only ? summaryOf(result, style) : JSON.stringify(result, null, 2);
  },
});

function summaryOf(envelope: Envelope, style: Style): string {
  const { platform_version, coa_schema_version, playbook_type } = envelope.coa_data;
  const graph = new Graph(playbookIn(envelope));
  const origin = `SOAR ${platform_version ?? "unknown"}, schema ${coa_schema_version ?? "unknown"}, ${playbook_type ?? "automation"} playbook`;
  const edges = graph.blocks.flatMap((block) =>
    graph
      .edgesFrom(block)
      .map((edge) => [
        block.data.functionName,
        "->",
        graph.block(edge.targetNode)?.data.functionName ?? "",
        branchLabels(block, edge).join(", "),
      ]),
  );
  const rows = [
    ...table(graph.blocks.map((block) => [block.id, block.data.functionName, block.type, describeBlock(block)])),
    ...(edges.length > 0 ? ["", ...table(edges)] : []),
  ];
  return [
    style.bold(`${count(graph.blocks.length, "block")} from ${origin}`),
    ...rows.map((row) => row && `  ${row}`),
  ].join("\n");
}

const encode = defineOperation({
  name: "soar_encode_vpe_block",
  description:
    "Make a payload for SOAR's playbook editor from raw JSON: a {coa_data} envelope, a node or a list of nodes.",
  toolset: "vpe",
  effect: "read-files",
  verbatim: true,
  input: z.object({ envelope: z.union([z.string(), mapping, z.array(mapping)]).describe("The JSON, a file or -.") }),
  command: { words: "block encode", positionals: ["envelope"], examples: ["envelope.json | pbcopy", "-"] },

  async run({ envelope: given }, context) {
    const { wrapped, pasteProblems } = await import("../../author/clipboard/wrap.ts");
    const { text, source } = await textOf(
      typeof given === "string" ? given : JSON.stringify(given),
      "envelope",
      context,
    );
    if (/^\s*eyJ/.test(text))
      throw new InputError(hint`${source}: is already a payload. \`soarctl block decode\` reads it.`);
    const envelope = wrapped(parseJson(text, source), source);
    const warnings = pasteProblems(envelope);
    for (const warning of warnings) context.remark(warning);
    return { payload: encodePayload(envelope), warnings };
  },
  text: payloadText,
});

const build = defineOperation({
  name: "block_build",
  description: "Make a payload to paste into SOAR's playbook editor, from blocks written as in a spec.",
  toolset: "author",
  effect: "read-files",
  verbatim: true,
  input: z.object({
    blocks: z
      .union([z.string(), mapping])
      .describe("One block, {type, name, ...}, or several, {NAME: {type, next, ...}}, as YAML, a file or -."),
    soar,
    catalogue,
  }),
  shellFields: ["catalogue"],
  command: {
    words: "block build",
    positionals: ["blocks"],
    examples: [
      "'{type: format, name: summary, template: \"Event {0}\", parameters: [container:id]}' | pbcopy",
      "blocks.yaml --soar 6.4 | clip",
    ],
  },

  async run({ blocks, soar, catalogue }, context) {
    const [{ builtPayload }, typed] = await Promise.all([
      import("../../project/payloads.ts"),
      typedOf(blocks, "blocks", context),
    ]);
    return builtPayload(typed, { soar, instanceForms: instanceFormsFor(context, { catalogue }) }, context);
  },
  text: payloadText,
});

const copy = defineOperation({
  name: "block_copy",
  description: "Make a payload of some of a playbook's blocks and the edges between them.",
  toolset: "author",
  effect: "read-files",
  byDefault: false,
  verbatim: true,
  input: z.object({
    path: z.string().describe("A playbook's .json or .py, an archive or REV:path."),
    blocks: z.array(z.string()).default([]).describe("Names of blocks. Default: all but Start and End."),
  }),
  command: {
    words: "block copy",
    positionals: ["path", "blocks"],
    examples: ["Phishing_Triage.json block_url | pbcopy"],
  },

  run: async ({ path, blocks }, context) =>
    (await import("../../project/payloads.ts")).copiedPayload(path, blocks, context),
  text: payloadText,
});

const types = defineOperation({
  name: "block_types",
  description:
    "Describe block types, with their fields and an example. Also takes `spec`, `function`, `edits`, `datapaths` and `test`.",
  toolset: "author",
  effect: "compute",
  input: z.object({ names: z.array(z.string()).default([]).describe("Default: an overview.") }),
  command: { words: "block types", positionals: ["names"], examples: ["", "action prompt", "edits"] },

  async run({ names }) {
    const { topicsText } = await import("../../author/reference/topics.ts");
    const { testReference } = await import("../../testing/reference.ts");
    return { markdown: reworded(topicsText(names, [["test", testReference]])) };
  },
  text: ({ markdown }) => markdown,
});

export default [decode, encode, build, copy, types];
