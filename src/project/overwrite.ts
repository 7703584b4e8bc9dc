// When a pair on disk may be replaced: never if it holds work that cannot be reproduced.
import { findDrift } from "../compile/drift.ts";
import type { PairText } from "../compile/pair.ts";
import { describeError } from "../platform/errors.ts";
import { isInterference } from "../platform/redo.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Playbook } from "../playbook/schema.ts";
import { sealState } from "../playbook/seal.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { type LoadedPlaybook, loadPair } from "../sources/load.ts";
import { hasOutputTime, isVersionOf } from "./own-output.ts";
import { type PairPaths, pairHoldsOther } from "./write.ts";

/** Why a playbook's own `.py` must be kept. The seal or the graph has to show that it holds no hand edit. */
export function reasonToKeepPython(
  playbook: Playbook,
  python: string,
  drift = findDrift(playbook, python),
): string | undefined {
  if (drift.status === "unknown") return `${drift.reason}, or replace the Python with --force`;
  if (drift.status === "clean" || sealState(playbook, python) === "holds") return undefined;
  return "the Python may hold hand edits; keep them with `soarctl drift --adopt`, or drop them with --force";
}

/** Why the files at an output path must be kept. An earlier, untouched output of the same playbook may be replaced. */
export function reasonToKeepOutput(
  target: PairPaths,
  text: PairText,
  source: LoadedPlaybook,
  workspace: Workspace,
): string | undefined {
  if (!pairHoldsOther(target, text, workspace)) return undefined;
  const occupied = `${target.jsonPath} or its .py already exists with other content; choose another folder, or replace it with --force`;
  try {
    const existing = loadPair(pairOnDisk(target.jsonPath, workspace));
    if (existing?.kind !== "playbook" || existing.playbook.create_time !== source.playbook.create_time) return occupied;
    const { playbook, json, python } = existing;
    const file = workspace.locate(target.jsonPath);
    const canBeMadeAgain =
      hasOutputTime(file, json) ||
      graphOf(playbook) === graphOf(source.playbook) ||
      (source.pair.origin === "disk" && isVersionOf(workspace.locate(source.jsonPath), file));
    const isPythonUntouched = python === undefined || findDrift(playbook, python).status === "clean";
    return canBeMadeAgain && isPythonUntouched ? undefined : occupied;
  } catch (error) {
    if (isInterference(error)) throw error;
    return `${describeError(error)} To replace it, use --force`;
  }
}

function graphOf(playbook: Playbook): string {
  return JSON.stringify({ ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, hash: undefined } } });
}
