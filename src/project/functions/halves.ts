// `drift` and `compile` for a custom function. It has no seal, so nothing tells which half was changed.
import { join } from "node:path";
import { adopted, functionDrift, undeclaredArguments, withHeaderOf } from "../../author/functions/drift.ts";
import { declaredIn, headerOf, MARKER } from "../../author/functions/header.ts";
import { isListType } from "../../author/functions/read-header.ts";
import { isPythonName } from "../../languages/python/names.ts";
import { hint } from "../../platform/hint.ts";
import { hunksBetween } from "../../platform/hunks.ts";
import { count, lineAt } from "../../platform/text.ts";
import { soarJson } from "../../playbook/json.ts";
import { normalisePython } from "../../playbook/seal.ts";
import type { SourceContext } from "../../sources/context.ts";
import type { LoadedDocument } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { visitPairs } from "../batch.ts";
import type { CompileResult } from "../compile.ts";
import type { DriftResult } from "../drift.ts";
import { type OutputClaims, pairHoldsOther, pathsOf, saveFiles, savePair, type WriteOptions } from "../write.ts";

const NO_PYTHON = "the .py is missing; restore it from git or export it again";

export function checkFunctionDrift(loaded: LoadedDocument, adopts: boolean, { workspace }: SourceContext): DriftResult {
  if (loaded.python === undefined)
    return { status: loaded.pair.origin === "stdin" ? "unknown" : "drift", reason: NO_PYTHON };
  const { name, document, pythonPath: file } = loaded;
  const python = normalisePython(loaded.python);
  const { status, reason, disagreements, header } = functionDrift(name, document, python);
  if (status !== "drift" || !header) return { status, reason, differences: [] };

  const hunks = hunksBetween(python.slice(header.from, header.to), headerOf(name, declaredIn(document)));
  const message = disagreements.map((one) => one.message).join("; ");
  const differences = [{ block: null, function: name, file, line: lineAt(python, header.from), message, hunks }];
  if (!adopts)
    return {
      status,
      reason: hint`${reason}; \`--adopt\` keeps the Python's, and \`soarctl compile\` the .json's`,
      differences,
    };
  if (loaded.pair.origin !== "disk" || header.name !== name || undeclaredArguments(header).length > 0) {
    const why = loaded.pair.origin === "disk" ? "correct the Python first" : "only files on disk can be changed";
    return { status, reason: `nothing was adopted: ${why}`, differences };
  }
  const changed = adopted(document, header);
  saveFiles([{ path: loaded.jsonPath, content: soarJson(changed, loaded.json) }], workspace);
  const after = functionDrift(name, changed, python);
  return { status: after.status, reason: after.reason, differences: [], adopted: [] };
}

export async function remarkOnDrift(pairs: Pair[], context: SourceContext): Promise<void> {
  const { playbooks } = await visitPairs(pairs, (loaded) =>
    checkFunctionDrift(loaded as LoadedDocument, false, context),
  );
  const drifted = playbooks.filter(({ status }) => status === "drift");
  if (drifted[0])
    context.remark(
      `Not counted: drift in ${count(drifted.length, "custom function")}, such as ${drifted[0].path}. Name one, or their folder, to see it.`,
    );
}

export function compileFunction(
  loaded: LoadedDocument,
  { out, force }: Partial<WriteOptions>,
  claim: OutputClaims,
  { workspace }: SourceContext,
): CompileResult {
  const python = compiledPython(loaded, force);
  if (typeof python !== "string") return { status: "refused", ...python };
  if (out === undefined && python === loaded.python) return { status: "unchanged" };
  if (out === undefined && loaded.pair.origin !== "disk")
    return { status: "refused", reason: hint`it is not a pair of files on disk; add --out DIR` };

  const text = { json: loaded.json, python };
  const target = out === undefined ? loaded : pathsOf(join(out, loaded.pair.stem));
  const isElsewhere = workspace.locate(target.jsonPath) !== workspace.locate(loaded.jsonPath);
  const isOccupied = isElsewhere && !force && pairHoldsOther(target, text, workspace);
  const reason =
    claim(target.jsonPath, loaded.jsonPath) ||
    (isOccupied &&
      hint`${target.jsonPath} or its .py holds other content; choose another folder, or replace it with --force`);
  if (reason) return { status: "refused", reason };
  if (!savePair(target, text, workspace)) return { status: "unchanged" };
  const hunks = hunksBetween(normalisePython(loaded.python ?? ""), normalisePython(python));
  return {
    status: "written",
    file: target.pythonPath,
    changes: hunks.length > 0 ? [{ function: loaded.name, hunks }] : [],
  };
}

function compiledPython({ name, document, python }: LoadedDocument, force = false): string | { reason: string } {
  if (python === undefined) return { reason: NO_PYTHON };
  const lines = python.replace(/\r\n?/g, "\n");
  const { status, reason, disagreements, header } = functionDrift(name, document, lines);
  if (!header) return status === "clean" ? python : { reason };
  if (disagreements.length === 0 && lines.includes(MARKER) && !force) return python;
  const stray = [name, ...declaredIn(document).inputs.map((input) => input.name)].find((one) => !isPythonName(one));
  if (stray !== undefined) return { reason: `"${stray}" is no Python name; rename it` };

  const own = header.parameters.find(({ preset, annotation }) => preset || (annotation && !isListType(annotation)));
  const lost =
    disagreements.find(({ isOwn }) => isOwn)?.message ?? (own && `${own.name} has a default or an annotation`);
  if (lost && !force)
    return {
      reason: hint`the header may hold hand edits (${lost}); keep them with \`soarctl drift --adopt\`, or drop them with --force`,
    };
  const compiled = withHeaderOf(name, document, lines, header);
  if (compiled === undefined) return { reason: "the editor's header needs a body that is indented by four spaces" };
  return compiled === lines ? python : compiled;
}
