// `new` may replace its own output, but not a playbook that has been edited or saved since. To tell them apart without
// adding a field to SOAR's format, the microseconds of `create_time` are a checksum of everything else.

import type { PairText } from "../compile/pair.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Workspace } from "../platform/workspace.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import { soarJson } from "../playbook/json.ts";
import { playbookFrom } from "../playbook/parse.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { pairOnDisk } from "../sources/disk.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import { checksumOf } from "./own-output.ts";
import { type PairPaths, pairHoldsOther, savePair } from "./write.ts";

function contentOf(playbook: Playbook, python: string): string {
  return soarJson({ ...playbook, create_time: undefined }) + normalisePython(python);
}

function microsecondsOf(content: string): string {
  return String(checksumOf(content)).padStart(6, "0");
}

/** The time now, marked as that of this content. */
export function stampOf(content: string): string {
  return `${new Date().toISOString().slice(0, 19)}.${microsecondsOf(content)}+00:00`;
}

export function isStampOf(time: unknown, content: string): boolean {
  return String(time).slice(20, 26) === microsecondsOf(content);
}

export function holdsOtherWork({ jsonPath }: PairPaths): string {
  return hint`${jsonPath} or its .py holds work that did not come from a spec; choose another folder, or replace it with --force`;
}

export interface Replacing {
  force: boolean;
  /** The spec is in no file, so the earlier one may be in none either. */
  isInline: boolean;
}

/** A spec that is being corrected keeps most of its names. One that keeps few is taken for another with the same name. */
export function namesakeAt({ jsonPath }: PairPaths, noun: string, old: string[], now: string[]): string | undefined {
  const kept = new Set(now);
  const lost = old.filter((name) => !kept.has(name));
  if (lost.length * 2 <= old.length) return undefined;
  return hint`${jsonPath} already exists, and ${lost.length} of its ${old.length} ${noun} are not in this spec; choose another name, or replace it with --force`;
}

const blockNamesOf = (playbook: Playbook) =>
  blocksOf(playbook).flatMap((block) => (block.type === "start" || block.type === "end" ? [] : functionName(block)));

/** Writes a built pair, or says why the files in its place must be kept. */
export function saveBuilt(
  target: PairPaths,
  { json, python }: PairText,
  { force, isInline }: Replacing,
  workspace: Workspace,
): string | undefined {
  const playbook = playbookFrom(json);
  const content = contentOf(playbook, python);
  if (!force && pairHoldsOther(target, { json, python }, workspace)) {
    const old = loadedAt(target, workspace);
    if (old?.kind !== "playbook" || old.python === undefined) return holdsOtherWork(target);
    const oldContent = contentOf(old.playbook, old.python);
    if (oldContent === content) return undefined;
    if (!isStampOf(old.playbook.create_time, oldContent)) return holdsOtherWork(target);
    const namesake = isInline && namesakeAt(target, "blocks", blockNamesOf(old.playbook), blockNamesOf(playbook));
    if (namesake) return namesake;
  }
  savePair(target, { json: soarJson({ ...playbook, create_time: stampOf(content) }), python }, workspace);
  return undefined;
}

/** Undefined for what cannot be read. */
export function loadedAt({ jsonPath }: PairPaths, workspace: Workspace): Loaded | undefined {
  try {
    return loadPair(pairOnDisk(jsonPath, workspace));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
