// `spec` and `new` for a custom function.
import { hash } from "node:crypto";
import { join } from "node:path";
import { type BuiltFunction, describeFunction } from "../../author/functions/spec.ts";
import { writeYaml } from "../../author/yaml.ts";
import { type JsonObject, objectsIn } from "../../platform/json.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { soarJson } from "../../playbook/json.ts";
import { normalisePython } from "../../playbook/seal.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer, SourceContext } from "../../sources/context.ts";
import type { LoadedDocument } from "../../sources/load.ts";
import { holdsOtherWork, isStampOf, loadedAt, namesakeAt, type Replacing, stampOf } from "../save-built.ts";
import { deliverSpec, type SpecResult } from "../spec.ts";
import {
  holdsOther,
  type OutputClaims,
  type PairPaths,
  pairHoldsOther,
  savePair,
  type WriteOptions,
} from "../write.ts";

export function writeFunctionSpec(
  loaded: LoadedDocument,
  options: Partial<WriteOptions>,
  claim: OutputClaims,
  context: SourceContext & Concealer,
): SpecResult {
  const { name, document, python, pair, jsonPath } = loaded;
  if (python === undefined) return { status: "refused", reason: "the .py is missing, so there is no code" };
  concealSecretsIn([loaded], context);
  const content = writeYaml(describeFunction(name, document, python.replace(/\r\n?/g, "\n")));
  const file = `${join(options.out ?? ".", pair.stem)}.yaml`;
  return deliverSpec({ file, content, of: jsonPath }, options, claim, context.workspace);
}

const contentOf = (document: JsonObject) =>
  soarJson({ ...document, create_time: undefined, custom_function_id: undefined });
const portsOf = ({ inputs, outputs }: JsonObject) =>
  [...objectsIn(inputs), ...objectsIn(outputs)].map(({ name, data_path }) => String(name ?? data_path));
const idOf = (content: string, python: string) => hash("sha1", content + normalisePython(python));

/**
 * Writes a built pair, or says why the files in its place must be kept. The time vouches for the `.json` and the id for the
 * Python, each by itself, since the Python may be the very source that was edited.
 */
export function saveBuiltFunction(
  target: PairPaths,
  { document, python }: BuiltFunction,
  { force, isInline }: Replacing,
  workspace: Workspace,
): string | undefined {
  const content = contentOf(document);
  const json = soarJson({ ...document, create_time: stampOf(content), custom_function_id: idOf(content, python) });
  if (!force && pairHoldsOther(target, { json, python }, workspace)) {
    const old = loadedAt(target, workspace);
    if (old?.kind !== "function") return holdsOtherWork(target);
    const oldContent = contentOf(old.document);
    const losesNoPython =
      !holdsOther(target.pythonPath, python, workspace) ||
      normalisePython(old.python ?? "") === normalisePython(python);
    if (oldContent === content && losesNoPython && old.python !== undefined) return undefined;
    const isOwnPython = losesNoPython || old.document.custom_function_id === idOf(oldContent, old.python ?? "");
    if (!isOwnPython || !isStampOf(old.document.create_time, oldContent)) return holdsOtherWork(target);
    const namesake = isInline && namesakeAt(target, "inputs and outputs", portsOf(old.document), portsOf(document));
    if (namesake) return namesake;
  }
  savePair(target, { json, python }, workspace);
  return undefined;
}
