// The edits that change fields. Each is made in the short form, and only what it alters there is altered in the file.

import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../platform/json.ts";
import type { Block } from "../../playbook/schema.ts";
import {
  answerShift,
  conditionShift,
  GONE,
  outputShift,
  placesOf,
  questionPlaces,
  type Shift,
} from "../../refactor/positions.ts";
import { expandBlock, shrinkBlock } from "../blocks/block.ts";
import type { Branch } from "../blocks/branching.ts";
import type { ShortBlock } from "../blocks/kind.ts";
import { assertAvailable, checkedBlock, withTypeAsMeant } from "../blocks/kinds.ts";
import type { Draft } from "../draft.ts";
import { checked, mistake } from "../mistakes.ts";
import { patched, reapplied } from "../patch.ts";
import { expandSettings, releaseOf, settingsSchema, shrinkSettings } from "../settings.ts";
import { changesChoice, withListsKept, withoutOldForm } from "./choice.ts";

/** Gives the shift that the block's readers must make, if its questions, branches or outputs changed. */
export function setFields(draft: Draft, stored: Block, given: JsonObject): Shift | undefined {
  const patch = withTypeAsMeant(given);
  const before = shrinkBlock(stored, draft.editor, draft.keyOrder.get(stored.id));
  const isNewType = patch.type !== undefined && patch.type !== before.type;
  const { label, description, note } = before;
  const isNewChoice = isNewType || changesChoice(before, patch);
  const carried = isNewChoice ? withoutOldForm(before, patch, draft.isTakenOver(stored)) : withListsKept(before, patch);
  const after = checkedBlock(patched(isNewType ? { label, description, note } : carried, patch));
  if (isNewType && [stored.type, after.type].some((type) => type === "start" || type === "end"))
    throw mistake("A playbook has one Start and one End.", "type");
  if (isNewType || patch.loop || patch.code) assertAvailable(after, draft.editor);

  const identity = { id: stored.id, name: stored.data.functionName };
  const expand = (short: ShortBlock) => expandBlock({ ...short, extra: undefined }, identity, draft.editor);
  const changed = isNewType
    ? { ...expand(after), x: stored.x, y: stored.y }
    : reapplied(expand(before), expand(after), stored);
  const block = patched(changed, after.extra) as Block;
  // The short form does not hold a function's descriptions, so they would outlive it.
  if (isNewChoice && block.type === "utility") block.data.utilities = (expand(after) as typeof block).data.utilities;
  const oldLanes = draft.lanes(stored);
  draft.store(block, after);
  draft.reindex();
  if (isNewChoice) draft.noteChoice(block, after);

  const origins = branchOrigins(before.branches as Branch[] | undefined, after.branches as Branch[] | undefined);
  const kept = origins?.map((origin) => oldLanes[origin] ?? []) ?? [oldLanes.flat()];
  const lanes = draft.targetsOf(after).map((lane, at) => lane ?? (patch.next === null ? [] : (kept[at] ?? [])));
  if (lanes.flat().includes(block.id)) throw mistake("A block cannot follow itself. To repeat it, give it a loop.");
  if (isNewType || patch.branches || !isDeepStrictEqual(lanes, oldLanes)) draft.rewire(block, lanes);

  if (patch.optional !== undefined) draft.setOptionalJoins(block, after.optional);
  else if (isNewType && stored.data.advanced?.notRequiredJoins)
    block.data.advanced = { ...block.data.advanced, notRequiredJoins: stored.data.advanced.notRequiredJoins };
  if (patch.sent_by !== undefined || (isNewType && stored.type === "prompt"))
    draft.setDispatchers(block, after.sent_by);
  if (patch.sent_by === null && block.type === "prompt") block.data.hasExternalApprover &&= false;
  if (isNewType) return undefined;
  if (patch.branches)
    return conditionShift(
      block,
      oldLanes.map((_, at) => origins?.indexOf(at) ?? GONE),
    );
  if (patch.questions !== undefined) return answerShift(block, questionPlaces(stored, block, { trustsPlaces: true }));
  return patch.outputs ? outputShift(stored, block) : undefined;
}

/** For each branch, the index of the earlier one that it continues, or -1: the same name, the same test, or the same place. */
function branchOrigins(before: Branch[] | undefined, after: Branch[] | undefined): number[] | undefined {
  if (!before || !after) return after?.map((_, at) => (at === 0 ? 0 : -1));
  const testOf = (branch: Branch) => [branch.if ?? [], "or", branch.if_any ?? [], branch.else].flat();
  return placesOf(after, before, [
    (now, old) => old.name !== undefined && old.name === now.name,
    (now, old) => isDeepStrictEqual(testOf(old), testOf(now)),
    (now, old, isSamePlace) => isSamePlace && old.else === now.else,
  ]);
}

export function setSettings({ playbook, editor }: Draft, patch: JsonObject): void {
  const before = shrinkSettings(playbook, editor);
  const after = checked(settingsSchema, patched(before, patch));
  const [old, now] = [before, after].map((short) => expandSettings(short, releaseOf(playbook), editor));
  Object.assign(playbook, reapplied(old, now, playbook));
}
