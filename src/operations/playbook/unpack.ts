import { join } from "node:path";
import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { Workspace } from "../../platform/workspace.ts";
import { eachPair } from "../../project/batch.ts";
import { outputClaims, pairHoldsOther, pathsOf, savePair, type Written } from "../../project/write.ts";
import { cleanText } from "../../sources/clean-text.ts";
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

  run({ paths, out, force }, context) {
    const { workspace } = context;
    const folder = Workspace.confinedTo(workspace.locate(out), { writable: true });
    const claim = outputClaims();
    return eachPair<Written>(paths, context, (loaded) => {
      const { origin, named, stem } = loaded.pair;
      if (origin === "disk" && !named) return undefined;
      if (loaded.kind === "python-only" || loaded.python === undefined) {
        return { status: "refused", reason: "it has only one half of the pair; export it again" };
      }
      const target = pathsOf(join(out, stem));
      const text = cleanText(loaded, loaded.python);
      if (!Object.values(pathsOf(stem)).every((path) => folder.allows(path))) {
        return {
          status: "refused",
          reason: `${target.jsonPath} is behind a link that leads out of ${out}; remove the link`,
        };
      }
      const reason =
        claim(target.jsonPath, loaded.jsonPath) ||
        (!force &&
          pairHoldsOther(target, text, workspace) &&
          `${target.jsonPath} or its .py exists with other content; replace it with --force`);
      if (reason) return { status: "refused", reason };
      return { status: savePair(target, text, workspace) ? "written" : "unchanged", file: target.jsonPath };
    });
  },
  text: writtenText,
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});
