import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { loadOneGraph } from "../../project/one-graph.ts";
import { mermaidOf } from "../../render/mermaid.ts";
import { pictureOf } from "../../render/picture.ts";
import { svgOf } from "../../render/svg.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import { deliver, formatOf, OUTPUT } from "./output.ts";

export default defineOperation({
  name: "playbook_graph",
  description: "Draw a playbook: as SVG in the editor's arrangement, or as Mermaid.",
  toolset: "review",
  effect: "read-files",
  input: z.object({
    path: z.string().default(".").describe("A playbook file, archive or REV:path."),
    format: z.enum(["svg", "mermaid"]).optional().describe("Default: svg at a shell or in a file, else mermaid."),
    ...OUTPUT,
  }),
  writingFields: ["out", "force"],
  command: {
    words: "graph",
    positionals: ["path"],
    examples: [
      "fixtures/playbooks/Phishing_Triage.json --out triage.svg",
      "fixtures/playbooks/Host_Isolation.json --format mermaid",
    ],
  },

  async run(input, context) {
    const loaded = await loadOneGraph(input.path, context);
    concealSecretsIn([loaded], context);
    // A model reads Mermaid, at a tenth of the size.
    const usual = context.shell || input.out !== undefined ? "svg" : "mermaid";
    const format = input.format ?? formatOf(input.out, ["svg", "mermaid"]) ?? usual;
    const picture = pictureOf(loaded.name, context.redact(loaded.playbook));
    const document = format === "svg" ? svgOf(picture) : mermaidOf(picture);
    return { path: loaded.pair.path, format, ...deliver(document, input, context.workspace) };
  },
  text: ({ document, file }) => document ?? `${file}: written`,
});
