import { join } from "node:path";
import { Mistakes, mistake } from "../author/mistakes.ts";
import { specOf } from "../author/spec/pair.ts";
import { writeYaml } from "../author/yaml.ts";
import { diffVersions } from "../diff/diff.ts";
import { hint } from "../platform/hint.ts";
import type { Workspace } from "../platform/workspace.ts";
import { parseJson } from "../playbook/parse.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import type { LoadedPlaybook, LoadedPython } from "../sources/load.ts";
import { holdsOther, type OutputClaims, saveFiles, type WriteOptions, type Written } from "./write.ts";

export type SpecResult = Written | { status: "shown"; spec: string };

/** Gives a playbook's spec or, with `out`, saves it. A spec that would not give the graph back is refused. */
export function writeSpec(
  loaded: LoadedPlaybook | LoadedPython,
  options: Partial<WriteOptions>,
  claim: OutputClaims,
  context: SourceContext & Concealer,
): SpecResult {
  if (loaded.kind !== "playbook") return { status: "refused", reason: "the .json is missing, so there is no graph" };
  const { playbook, python, pair, jsonPath } = loaded;
  const { workspace, remark } = context;
  concealSecretsIn([loaded], context);
  const file = `${join(options.out ?? ".", pair.stem)}.yaml`;
  let content: string;
  try {
    const { spec, rebuilt } = specOf(playbook, python);
    const { changes } = diffVersions({ playbook }, { playbook: rebuilt });
    const lost = changes.find(({ impact }) => impact === "behaviour" || impact === "notes");
    if (lost) throw mistake(`${lost.block ?? "playbook"}: ${lost.message}`);
    if (spec.saved_python)
      remark(
        hint`${jsonPath}: its graph does not give its Python, so the spec carries that in saved_python. \`soarctl drift\` says why.`,
      );
    // `extra` can nest one level deeper than the playbook did, and so past the limit.
    parseJson(JSON.stringify(spec), file);
    content = writeYaml(spec);
  } catch (error) {
    if (!(error instanceof Mistakes)) throw error;
    return { status: "refused", reason: `no spec could give this graph back: ${error.message}` };
  }
  return deliverSpec({ file, content, of: jsonPath }, options, claim, workspace);
}

export function deliverSpec(
  { file, content, of }: { file: string; content: string; of: string },
  { out, force }: Partial<WriteOptions>,
  claim: OutputClaims,
  workspace: Workspace,
): SpecResult {
  if (out === undefined) return { status: "shown", spec: content };

  const reason =
    claim(file, of) ||
    (!force &&
      holdsOther(file, content, workspace) &&
      hint`${file} already exists with other content; choose another folder, or replace it with --force`);
  if (reason) return { status: "refused", reason };
  saveFiles([{ path: file, content }], workspace);
  return { status: "written", file };
}
