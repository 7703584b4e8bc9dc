// When a pair on disk may be replaced: never if it holds work that cannot be reproduced.

import { type Drift, findDrift, isSafeToChange } from "../compile/drift.ts";
import type { PairText } from "../compile/pair.ts";
import { notUnderstood } from "../compile/understood.ts";
import { describeError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { isInterference } from "../platform/redo.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { type LoadedPlaybook, loadPair } from "../sources/load.ts";
import { earlierGraphs } from "./earlier-graphs.ts";
import { hasOutputTime, isVersionOf } from "./own-output.ts";
import { type PairPaths, pairHoldsOther } from "./write.ts";

/** Why a playbook's own `.py` must be kept. The seal or the graph has to show that it holds no hand edit. */
export function reasonToKeepPython({ status, doubt, reason, seal }: Drift): string | undefined {
  if (status === "drift")
    return seal === "holds"
      ? undefined
      : hint`the Python may hold hand edits; keep them with \`soarctl drift --adopt\`, or drop them with --force`;
  if (status === "clean" || (seal === "holds" && (doubt === "style" || doubt === "block"))) return undefined;
  return doubt === "style" ? reason : hint`${reason}; to replace the Python, use --force`;
}

/** Why the compiler's Python may be wrong, where it differs from what an editor sealed. */
export function reasonToDoubtCompiler(loaded: LoadedPlaybook, drift: Drift, workspace: Workspace): string | undefined {
  if (drift.status !== "drift" || drift.seal !== "holds") return undefined;
  const [first, ...others] = notUnderstood(drift, normalisePython(loaded.python ?? ""), () =>
    earlierGraphs(loaded, workspace),
  );
  if (!first) return undefined;
  const what = `${first.name ? `the function ${first.name}` : "code outside the functions"}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  return hint`either the graph was edited or soarctl misreads it, and it cannot tell which for ${what}; read \`soarctl drift\`, and use --force if the graph is right`;
}

/** Why the files at an output path must be kept. An earlier, untouched output of the same playbook may be replaced. */
export function reasonToKeepOutput(
  target: PairPaths,
  text: PairText,
  source: LoadedPlaybook,
  workspace: Workspace,
): string | undefined {
  if (!pairHoldsOther(target, text, workspace)) return undefined;
  const occupied = hint`${target.jsonPath} or its .py already exists with other content; choose another folder, or replace it with --force`;
  try {
    const existing = loadPair(pairOnDisk(target.jsonPath, workspace));
    if (existing?.kind !== "playbook" || existing.playbook.create_time !== source.playbook.create_time) return occupied;
    const { playbook, json, python } = existing;
    const file = workspace.locate(target.jsonPath);
    const canBeMadeAgain =
      hasOutputTime(file, json) ||
      graphOf(playbook) === graphOf(source.playbook) ||
      (source.pair.origin === "disk" && isVersionOf(workspace.locate(source.jsonPath), file));
    const isPythonUntouched = python === undefined || isUntouched(findDrift(playbook, python));
    return canBeMadeAgain && isPythonUntouched ? undefined : occupied;
  } catch (error) {
    if (isInterference(error)) throw error;
    return hint`${describeError(error)} To replace it, use --force`;
  }
}

function isUntouched(drift: Drift): boolean {
  return isSafeToChange(drift) && reasonToKeepPython(drift) === undefined;
}

function graphOf(playbook: Playbook): string {
  return JSON.stringify({ ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash: undefined } } });
}
