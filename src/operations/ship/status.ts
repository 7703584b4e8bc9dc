import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { status } from "../../ship/status.ts";
import { openSync } from "../../ship/sync.ts";
import { chosenPaths } from "../../ship/working-copy.ts";
import { localPaths, repo, reportExitCode, reportOf, reportText } from "./sync.ts";

export default defineOperation({
  name: "soar_status",
  description:
    "Say which playbooks and custom functions changed here, on the instance, or on both since the last sync.",
  toolset: "ship",
  effect: "read",
  byDefault: true,
  input: z.object({
    paths: localPaths,
    repo,
    diff: z.boolean().optional().describe("Show what a push would change."),
    exit_code: z.boolean().optional().describe("Exit with 1 if anything differs."),
  }),
  shellFields: ["exit_code"],
  command: { words: "status", positionals: ["paths"], examples: ["playbooks", "playbooks --instance prod --diff"] },

  async run({ paths, repo, ...options }, context) {
    const sync = await openSync(await chosenPaths(paths, context), repo, context);
    return reportOf(sync, await status(sync, options, context));
  },
  text: reportText,
  exitCode: reportExitCode,
});
