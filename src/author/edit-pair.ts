// The step that every change to a saved playbook takes: refuse drift, change a copy, compile in the saved order, reseal.

import { isDeepStrictEqual } from "node:util";
import { compile } from "../compile/compile.ts";
import { findDrift, isSafeToChange } from "../compile/drift.ts";
import { compileLikeSaved } from "../compile/editor-state.ts";
import { notesOnStyle } from "../compile/kept.ts";
import { type PairText, sealedPair, whyNotWritable } from "../compile/pair.ts";
import { ExitCode, UserError } from "../platform/errors.ts";
import { playbookFrom } from "../playbook/parse.ts";
import type { Playbook } from "../playbook/schema.ts";
import { Draft } from "./draft.ts";

/** The playbook is readable, but changing it would lose something. */
export class EditRefused extends UserError {
  readonly exitCode = ExitCode.no;
}

export interface Edited extends PairText {
  playbook: Playbook;
  /** What the author should know, such as an old name left in custom code. */
  notes: string[];
}

/** Writes nothing: pass the result to `savePair`. `change` may call `applyEdits`, or alter `draft.playbook` itself. */
export function editPair(
  { playbook, json, python, jsonPath }: { playbook: Playbook; json: string; python?: string; jsonPath: string },
  change: (draft: Draft) => void,
): Edited {
  const drift = python === undefined ? undefined : findDrift(playbook, python);
  if (drift && !isSafeToChange(drift))
    throw new EditRefused(`${jsonPath}: is not free of drift, and an edit would replace its Python: ${drift.reason}.`);

  const { state } = drift?.compiled ?? compileLikeSaved(playbook, undefined);
  const draft = new Draft(structuredClone(playbook), state);
  change(draft);
  const { notes } = draft;
  // A pair that nothing changed keeps its spelling and its seal.
  if (python !== undefined && isDeepStrictEqual(draft.playbook, playbook)) return { playbook, json, python, notes };

  const compiled = compile(draft.playbook, { ...state, ...draft.state });
  const refusal = whyNotWritable(compiled);
  if (refusal) throw new EditRefused(`${jsonPath}: the edited playbook cannot be compiled: ${refusal}.`);
  const text = sealedPair(compiled, json);
  return { ...text, playbook: playbookFrom(text.json), notes: [...notes, ...notesOnStyle(compiled)] };
}
