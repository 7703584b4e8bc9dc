import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import type { Batch } from "../../project/batch.ts";
import { eachPlaybookOrFunction } from "../../project/functions/each.ts";
import { writeSpec } from "../../project/spec.ts";
import { outputClaims, type Written } from "../../project/write.ts";
import { batchExitCode, paths, writtenText } from "../batch.ts";

const input = z.object({
  paths,
  out: z.string().optional().describe("Write NAME.yaml under this folder."),
  force: z.boolean().optional().describe("Replace a spec that differs."),
});

export default defineOperation({
  name: "playbook_spec",
  description: "Give playbooks or functions as YAML specs, from which they can be built again.",
  toolset: "author",
  effect: "read-files",
  writingFields: ["out", "force"],
  input,
  command: {
    words: "spec",
    positionals: ["paths"],
    examples: ["Phishing_Triage.json", "fixtures/playbooks --out specs"],
  },

  run(options, context) {
    const claim = outputClaims();
    return eachPlaybookOrFunction(options.paths, context, {
      playbook: (loaded) => writeSpec(loaded, options, claim, context),
      async function() {
        const { writeFunctionSpec } = await import("../../project/functions/specs.ts");
        return (loaded) => writeFunctionSpec(loaded, options, claim, context);
      },
    });
  },

  text(batch, style, { out }) {
    if (out !== undefined) return writtenText(batch as Batch<Written>, style);
    const documents = batch.playbooks.map((entry) => {
      if (entry.status === "shown")
        return batch.playbooks.length > 1 ? `# ${entry.name.replaceAll("\n", " ")}\n${entry.spec}` : entry.spec;
      const why =
        "reason" in entry ? entry.reason : "message" in entry ? entry.message : "a classic playbook has no graph";
      return `# ${`${entry.path}: ${why}`.replaceAll("\n", " ")}\n`;
    });
    return documents.join("---\n");
  },
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});
