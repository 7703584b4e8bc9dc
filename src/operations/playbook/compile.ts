import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { hunkLines, type Style } from "../../platform/terminal.ts";
import { type CompileResult, compileAndSave, loadDespiteBrokenPython } from "../../project/compile.ts";
import { eachPlaybookOrFunction } from "../../project/functions/each.ts";
import { outputClaims } from "../../project/write.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import { type Loaded, loadPair } from "../../sources/load.ts";
import { batchExitCode, batchText, paths, refusedLine } from "../batch.ts";

const input = z.object({
  paths,
  out: z.string().optional().describe("Write the pairs under this folder, and leave the sources alone."),
  force: z.boolean().optional().describe("Replace Python that may hold hand edits."),
});

export default defineOperation({
  name: "playbook_compile",
  description:
    "Generate each playbook's Python from its graph, as the editor would, and reseal it. Hand edits are never overwritten unless forced.",
  toolset: "playbook",
  effect: "write-files",
  input,
  command: {
    words: "compile",
    positionals: ["paths"],
    examples: ["Phishing_Triage.json", "fixtures/playbooks --out build"],
  },

  run(options, context) {
    const claim = outputClaims();
    const concealing = (loaded: Loaded, result: CompileResult) => {
      if (result.status === "written" && result.changes.length > 0) concealSecretsIn([loaded], context);
      return result;
    };
    return eachPlaybookOrFunction(options.paths, context, {
      playbook: (loaded) => concealing(loaded, compileAndSave(loaded, options, claim, context)),
      async function() {
        const { compileFunction } = await import("../../project/functions/halves.ts");
        return (loaded) => concealing(loaded, compileFunction(loaded, options, claim, context));
      },
      load: options.force ? loadDespiteBrokenPython : loadPair,
    });
  },
  text: (batch, style) => batchText(batch, style, (entry) => resultLines(entry, style)),
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});

function resultLines(result: CompileResult & { path: string }, style: Style): string[] {
  if (result.status === "unchanged") return [];
  if (result.status === "refused") return [refusedLine(result, style)];
  return [
    `${result.file}: ${style.good("written")}`,
    ...result.changes.flatMap((change) => [
      `  ${style.name(change.function || "(outside the functions)")}`,
      ...change.hunks.flatMap(({ lines }) => hunkLines(lines, style)).map((line) => `    ${line}`),
    ]),
  ];
}
