// `new` may replace its own output, but not a playbook that has been edited or saved since. To tell them apart without
// adding a field to SOAR's format, the microseconds of `create_time` are a checksum of everything else.

import type { PairText } from "../compile/pair.ts";
import { InputError } from "../platform/errors.ts";
import type { Workspace } from "../platform/workspace.ts";
import { soarJson } from "../playbook/json.ts";
import { playbookFrom } from "../playbook/parse.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { loadPair } from "../sources/load.ts";
import { checksumOf } from "./own-output.ts";
import { type PairPaths, pairHoldsOther, savePair } from "./write.ts";

function contentOf(playbook: Playbook, python: string): string {
  return soarJson({ ...playbook, create_time: undefined }) + normalisePython(python);
}

function microsecondsOf(content: string): string {
  return String(checksumOf(content)).padStart(6, "0");
}

/** Writes a built pair, or says why the files in its place must be kept. */
export function saveBuilt(
  target: PairPaths,
  { json, python }: PairText,
  force: boolean,
  workspace: Workspace,
): string | undefined {
  const playbook = playbookFrom(json);
  const content = contentOf(playbook, python);
  if (!force && pairHoldsOther(target, { json, python }, workspace)) {
    const existing = existingAt(target, workspace);
    if (existing?.content === content) return undefined;
    if (!existing?.isUntouched)
      return `${target.jsonPath} or its .py holds work that did not come from a spec; choose another folder, or replace it with --force`;
  }
  const create_time = `${new Date().toISOString().slice(0, 19)}.${microsecondsOf(content)}+00:00`;
  savePair(target, { json: soarJson({ ...playbook, create_time }), python }, workspace);
  return undefined;
}

function existingAt(
  { jsonPath }: PairPaths,
  workspace: Workspace,
): { content: string; isUntouched: boolean } | undefined {
  try {
    const loaded = loadPair(pairOnDisk(jsonPath, workspace));
    if (loaded?.kind !== "playbook" || loaded.python === undefined) return undefined;
    const content = contentOf(loaded.playbook, loaded.python);
    return { content, isUntouched: loaded.playbook.create_time?.slice(20, 26) === microsecondsOf(content) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
