import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { pack } from "../../project/pack.ts";
import { batchExitCode, paths, writtenText } from "../batch.ts";

export default defineOperation({
  name: "playbook_pack",
  description:
    "Write each playbook or custom function as a .tgz that SOAR imports. The same files always give the same bytes.",
  toolset: "archive",
  effect: "write-files",
  input: z.object({
    paths,
    out: z.string().default(".").describe("A folder, or NAME.tgz for one playbook."),
    force: z.boolean().optional().describe("Replace an archive that has other content."),
  }),
  command: {
    words: "pack",
    positionals: ["paths"],
    examples: ["Phishing_Triage.json", "fixtures/playbooks --out release"],
  },

  run: pack,
  text: writtenText,
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});
