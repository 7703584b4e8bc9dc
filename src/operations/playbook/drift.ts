import * as z from "zod";
import { ADOPTED_AS } from "../../compile/adopt.ts";
import { defineOperation } from "../../gate/operation.ts";
import { hunkLines, type Style } from "../../platform/terminal.ts";
import { checkDrift, type DriftResult } from "../../project/drift.ts";
import { eachPlaybookOrFunction } from "../../project/functions/each.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Loaded } from "../../sources/load.ts";
import { batchExitCode, batchText, paths } from "../batch.ts";

export default defineOperation({
  name: "playbook_drift",
  description:
    "Say whether each playbook's Python belongs to its graph. Shows what the editor's next save would drop or change.",
  toolset: "playbook",
  effect: "read-files",
  input: z.object({
    paths,
    strict: z.boolean().optional().describe("Fail when the answer is unknown."),
    adopt: z
      .boolean()
      .optional()
      .describe("Move hand edits of the Python into the graph, so that they survive the editor."),
  }),
  writingFields: ["adopt"],
  command: { words: "drift", positionals: ["paths"], examples: ["fixtures/playbooks", "Phishing_Triage.py --adopt"] },

  run({ paths, adopt = false }, context) {
    const concealing = (loaded: Loaded, result: DriftResult) => {
      if (result.differences?.length) concealSecretsIn([loaded], context);
      return result;
    };
    const functions = () => import("../../project/functions/halves.ts");
    return eachPlaybookOrFunction(paths, context, {
      playbook: (loaded) => concealing(loaded, checkDrift(loaded, adopt, context)),
      async function() {
        const { checkFunctionDrift } = await functions();
        return (loaded) => concealing(loaded, checkFunctionDrift(loaded, adopt, context));
      },
      passedOver: async (pairs) => (await functions()).remarkOnDrift(pairs, context),
    });
  },
  text: (batch, style) => batchText(batch, style, (entry) => resultLines(entry.path, entry, style)),
  exitCode: (batch, { strict }) => batchExitCode(batch, strict ? ["drift", "unknown"] : ["drift"]),
});

function resultLines(path: string, { status, reason, differences = [], adopted }: DriftResult, style: Style): string[] {
  if (adopted) {
    return [
      `${path}: ${style.good("adopted")}`,
      ...adopted.map(({ name, as }) => `  ${name ? `${style.name(name)}: ` : ""}${ADOPTED_AS[as]}`),
    ];
  }
  if (status === "clean") return [];
  return [
    `${path}: ${(status === "drift" ? style.bad : style.warn)(status)}: ${reason}`,
    ...differences.flatMap(({ block, file, line, message, hunks }) => [
      `  ${file}:${line}: ${block ? `${style.name(block)}: ` : ""}${message}`,
      ...hunks.flatMap(({ lines }) => hunkLines(lines, style)).map((text) => `    ${text}`),
    ]),
  ];
}
