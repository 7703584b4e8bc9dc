// Compiles a playbook and saves the pair, unless that would lose work.

import { join } from "node:path";
import { compile } from "../compile/compile.ts";
import { type Drift, findDrift, isSafeToChange } from "../compile/drift.ts";
import { compileLikeSaved } from "../compile/editor-state.ts";
import { forced } from "../compile/kept.ts";
import { sealedPair, whyNotWritable } from "../compile/pair.ts";
import { hint } from "../platform/hint.ts";
import { type Hunk, hunksBetween } from "../platform/hunks.ts";
import { isInterference } from "../platform/redo.ts";
import { normalisePython, sealOf } from "../playbook/seal.ts";
import { isKnownSchema, NEWEST_SCHEMA } from "../playbook/versions/releases.ts";
import type { SourceContext } from "../sources/context.ts";
import { type Loaded, type LoadedPlaybook, type LoadedPython, loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";
import { reasonToDoubtCompiler, reasonToKeepOutput, reasonToKeepPython } from "./overwrite.ts";
import { outputTime } from "./own-output.ts";
import { type OutputClaims, pathsOf, savePair, type WriteOptions } from "./write.ts";

export type CompileResult =
  | { status: "unchanged" }
  | { status: "refused"; reason: string }
  | { status: "written"; file: string; changes: { function: string; hunks: Hunk[] }[] };

function refused(reason: string): CompileResult {
  return { status: "refused", reason };
}

export function loadDespiteBrokenPython(pair: Pair): Loaded | undefined {
  try {
    return loadPair(pair);
  } catch (error) {
    const loaded = !isInterference(error) && loadPair({ ...pair, python: undefined, named: true });
    if (!loaded) throw error;
    return { ...loaded, pair };
  }
}

export function compileAndSave(
  loaded: LoadedPlaybook | LoadedPython,
  { out, force }: Partial<WriteOptions>,
  claim: OutputClaims,
  { workspace, remark }: SourceContext,
): CompileResult {
  if (loaded.kind !== "playbook") return refused("the .json is missing, so there is no graph to compile");
  const { playbook, python, pair } = loaded;
  const drift = python === undefined ? undefined : findDrift(playbook, python);
  const fitted = drift?.compiled ?? compileLikeSaved(playbook, undefined);
  const compiled = force && fitted.state.kept ? compile(playbook, forced(fitted)) : fitted;
  const blocker = whyNotWritable(compiled);
  if (blocker) return refused(blocker);

  // A pair that differs only by line ends, JSON layout or its editor's style is left as it is.
  const isCurrent =
    drift?.status === "clean"
      ? playbook.coa.data.hash === sealOf(compiled.python)
      : drift?.seal === "holds" && isSafeToChange(drift);
  if (out === undefined && isCurrent) return { status: "unchanged" };
  if (out === undefined && pair.origin !== "disk")
    return refused(hint`it is not a pair of files on disk; add --out DIR`);

  const text = sealedPair(compiled, loaded.json);
  const target = out === undefined ? loaded : pathsOf(join(out, pair.stem));
  const isInPlace = pair.origin === "disk" && workspace.locate(target.jsonPath) === workspace.locate(loaded.jsonPath);
  const reasonToKeep = () =>
    (isInPlace ? drift && reasonToKeepPython(drift) : reasonToKeepOutput(target, text, loaded, workspace)) ??
    (drift && reasonToDoubtCompiler(loaded, drift, workspace));
  const reason = claim(target.jsonPath, loaded.jsonPath) || (!force && reasonToKeep());
  if (reason) return refused(reason);

  const modified = isInPlace ? undefined : outputTime(text.json);
  if (!savePair(isInPlace ? loaded : target, text, workspace, { isGraphAsRead: true, modified }))
    return { status: "unchanged" };
  if (!isKnownSchema(playbook.coa.schema))
    remark(
      `${pair.path}: schema ${playbook.coa.schema} is not one that soarctl knows (up to ${NEWEST_SCHEMA}); the Python is in the nearest style.`,
    );
  return { status: "written", file: target.pythonPath, changes: drift ? changesOf(drift) : [] };
}

function changesOf({ differences }: Drift): { function: string; hunks: Hunk[] }[] {
  return differences.map(({ name, saved, section }) => ({
    function: name,
    hunks: hunksBetween(normalisePython(saved), normalisePython(section?.text ?? "")),
  }));
}
