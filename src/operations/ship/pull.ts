import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { pull } from "../../ship/pull.ts";
import { openSync } from "../../ship/sync.ts";
import { wholeFolder } from "../../ship/working-copy.ts";
import { repo, reportExitCode, reportOf, reportText } from "./sync.ts";

const input = z.object({
  names: z.array(z.string()).default([]).describe("Playbooks or custom functions. Default: all of the repository."),
  out: z.string().default(".").describe("The folder."),
  repo,
  force: z.boolean().optional().describe("Replace local changes, keeping a copy."),
});

export default defineOperation({
  name: "soar_pull",
  description:
    "Write an instance's playbooks and custom functions as files. A local change is never overwritten unless forced.",
  toolset: "ship",
  effect: "read",
  writesFiles: true,
  byDefault: true,
  input,
  command: {
    words: "pull",
    positionals: ["names"],
    examples: ["--out playbooks", "Phishing_Triage --out playbooks --instance dev"],
  },

  async run(options, context) {
    const sync = await openSync(wholeFolder(options.out, context.workspace), options.repo, context);
    return reportOf(sync, await pull(sync, options, context));
  },
  text: reportText,
  exitCode: reportExitCode,
});
