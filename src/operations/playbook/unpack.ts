import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { unpack } from "../../project/unpack.ts";
import { batchExitCode, writtenText } from "../batch.ts";

export default defineOperation({
  name: "playbook_unpack",
  description: "Write the playbooks and custom functions in export archives as pairs of files.",
  toolset: "archive",
  byDefault: false,
  effect: "write-files",
  input: z.object({
    paths: z.array(z.string()).min(1).describe("Archives, or folders that hold some."),
    out: z.string().default(".").describe("The folder to write to."),
    force: z.boolean().optional().describe("Replace files that have other content."),
  }),
  command: { words: "unpack", positionals: ["paths"], examples: ["Phishing_Triage.tgz --out playbooks"] },

  run: unpack,
  text: writtenText,
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});
