import { join } from "node:path";
import * as z from "zod";
import { Mistakes, mistake } from "../../author/mistakes.ts";
import { specOf } from "../../author/spec/pair.ts";
import { writeYaml } from "../../author/yaml.ts";
import { diffVersions } from "../../diff/diff.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { type Batch, eachPlaybook } from "../../project/batch.ts";
import { holdsOther, type OutputClaims, outputClaims, saveFiles, type Written } from "../../project/write.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { LoadedPlaybook } from "../../sources/load.ts";
import { batchExitCode, paths, writtenText } from "../batch.ts";

type SpecResult = Written | { status: "shown"; spec: string };

const input = z.object({
  paths,
  out: z.string().optional().describe("Write NAME.yaml under this folder."),
  force: z.boolean().optional().describe("Replace a spec that differs."),
});

export default defineOperation({
  name: "playbook_spec",
  description: "Give playbooks as YAML specs, from which they can be built again.",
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
    return eachPlaybook<SpecResult>(options.paths, context, (loaded) => {
      if (loaded.kind !== "playbook")
        return { status: "refused", reason: "the .json is missing, so there is no graph" };
      concealSecretsIn([loaded], context);
      try {
        return deliver(loaded, options, claim, context);
      } catch (error) {
        if (!(error instanceof Mistakes)) throw error;
        return { status: "refused", reason: `no spec could give this graph back: ${error.message}` };
      }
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

function deliver(
  { playbook, python, pair, jsonPath }: LoadedPlaybook,
  { out, force }: z.output<typeof input>,
  claim: OutputClaims,
  { workspace, remark }: Context,
): SpecResult {
  const { spec, rebuilt } = specOf(playbook, python);
  const { changes } = diffVersions({ playbook }, { playbook: rebuilt });
  const lost = changes.find(({ impact }) => impact === "behaviour" || impact === "notes");
  if (lost) throw mistake(`${lost.block ?? "playbook"}: ${lost.message}`);
  if (spec.saved_python)
    remark(
      `${jsonPath}: its graph does not give its Python, so the spec carries that in saved_python. \`soarctl drift\` says why.`,
    );
  const content = writeYaml(spec);
  if (out === undefined) return { status: "shown", spec: content };

  const file = `${join(out, pair.stem)}.yaml`;
  const reason =
    claim(file, jsonPath) ||
    (!force &&
      holdsOther(file, content, workspace) &&
      `${file} already exists with other content; choose another folder, or replace it with --force`);
  if (reason) return { status: "refused", reason };
  saveFiles([{ path: file, content }], workspace);
  return { status: "written", file };
}
