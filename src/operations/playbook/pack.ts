import { join, posix } from "node:path";
import * as z from "zod";
import { findDrift } from "../../compile/drift.ts";
import { defineOperation } from "../../gate/operation.ts";
import { eachPair } from "../../project/batch.ts";
import { holdsOther, outputClaims, saveFiles, type Written } from "../../project/write.ts";
import { packPair } from "../../sources/archive.ts";
import { cleanText } from "../../sources/clean-text.ts";
import { ARCHIVE } from "../../sources/pair.ts";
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

  run({ paths, out, force }, context) {
    const { workspace } = context;
    const claim = outputClaims();
    return eachPair<Written>(paths, context, (loaded) => {
      // A folder may hold the archives of an earlier run.
      if (loaded.pair.origin === "archive" && !paths.includes(loaded.pair.path)) return undefined;
      if (loaded.kind === "python-only")
        return { status: "refused", reason: "the .json is missing; restore it from git" };
      if (loaded.python === undefined)
        return { status: "refused", reason: "the .py is missing; `soarctl compile` writes it" };

      const safeName = `${loaded.name.replace(/[^\p{L}\p{N}_.-]+/gu, "_")}.tgz`;
      const file = ARCHIVE.test(out) ? out : join(out, posix.dirname(loaded.pair.stem), safeName);
      const content = packPair(loaded.name, cleanText(loaded, loaded.python));
      const reason =
        claim(file, loaded.jsonPath) ||
        (!force &&
          holdsOther(file, content, workspace) &&
          `${file} exists with other content; replace it with --force`);
      if (reason) return { status: "refused", reason };
      if (loaded.kind === "playbook" && findDrift(loaded.playbook, loaded.python).status === "drift") {
        context.remark(
          `${loaded.jsonPath}: packed as it is, but its Python differs from its graph; see \`soarctl drift\`.`,
        );
      }
      return { status: saveFiles([{ path: file, content }], workspace) ? "written" : "unchanged", file };
    });
  },
  text: writtenText,
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});
