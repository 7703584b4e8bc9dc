// The edits that change fields. Each is made in the short form, and only what it alters there is altered in the file.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../platform/json.ts";
import { functionName } from "../../playbook/blocks.ts";
import { parseDatapath, withCondition } from "../../playbook/datapath.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { mapDatapaths } from "../../refactor/rename.ts";
import { expandBlock, shrinkBlock } from "../blocks/block.ts";
import type { Branch } from "../blocks/branching.ts";
import type { ShortBlock } from "../blocks/kind.ts";
import { assertAvailable, checkedBlock } from "../blocks/kinds.ts";
import type { Draft } from "../draft.ts";
import { checked, mistake } from "../mistakes.ts";
import { patched, reapplied } from "../patch.ts";
import { expandSettings, releaseOf, settingsSchema, shrinkSettings } from "../settings.ts";

export function setFields(draft: Draft, stored: Block, patch: JsonObject): void {
  const before = shrinkBlock(stored, draft.editor, draft.keyOrder.get(stored.id));
  const isNewType = patch.type !== undefined && patch.type !== before.type;
  const { label, description, note } = before;
  const after = checkedBlock(patched(isNewType ? { label, description, note } : before, patch));
  if (isNewType && [stored.type, after.type].some((type) => type === "start" || type === "end"))
    throw mistake("A playbook has one Start and one End.", "type");
  if (isNewType || patch.loop || patch.code) assertAvailable(after, draft.editor);

  const identity = { id: stored.id, name: stored.data.functionName };
  const expand = (short: ShortBlock) => expandBlock({ ...short, extra: undefined }, identity, draft.editor);
  const changed = isNewType
    ? { ...expand(after), x: stored.x, y: stored.y }
    : reapplied(expand(before), expand(after), stored);
  const block = patched(changed, after.extra) as Block;
  const oldLanes = draft.lanes(stored);
  draft.store(block, after);
  draft.reindex();

  const origins = branchOrigins(before.branches as Branch[] | undefined, after.branches as Branch[] | undefined);
  const kept = origins?.map((origin) => oldLanes[origin] ?? []) ?? [oldLanes.flat()];
  const lanes = draft.targetsOf(after).map((lane, at) => lane ?? (patch.next === null ? [] : (kept[at] ?? [])));
  if (lanes.flat().includes(block.id)) throw mistake("A block cannot follow itself. To repeat it, give it a loop.");
  if (isNewType || patch.branches || !isDeepStrictEqual(lanes, oldLanes)) draft.rewire(block, lanes);
  if (origins && patch.branches && stored.type === "filter" && !isNewType)
    followBranches(draft, block, origins, oldLanes.length);

  if (patch.optional !== undefined) draft.setOptionalJoins(block, after.optional);
  else if (isNewType && stored.data.advanced?.notRequiredJoins)
    block.data.advanced = { ...block.data.advanced, notRequiredJoins: stored.data.advanced.notRequiredJoins };
}

/** For each branch, the index of the earlier one that it continues, or -1: the same name, the same test, or the same place. */
function branchOrigins(before: Branch[] | undefined, after: Branch[] | undefined): number[] | undefined {
  if (!before || !after) return after?.map((_, at) => (at === 0 ? 0 : -1));
  const origins = after.map(() => -1);
  const testOf = (branch: Branch) => [branch.if ?? [], "or", branch.if_any ?? [], branch.else].flat();
  const likenesses: ((old: Branch, now: Branch, isSamePlace: boolean) => boolean)[] = [
    (old, now) => old.name !== undefined && old.name === now.name,
    (old, now) => isDeepStrictEqual(testOf(old), testOf(now)),
    (old, now, isSamePlace) => isSamePlace && old.else === now.else,
  ];
  for (const isLike of likenesses) {
    for (const [at, now] of after.entries()) {
      if (origins[at] === -1)
        origins[at] = before.findIndex((old, from) => !origins.includes(from) && isLike(old, now, from === at));
    }
  }
  return origins;
}

/** A filter's rows are read by the number of their branch, so a reader must follow its branch to a new place. */
function followBranches(draft: Draft, filter: Block, origins: number[], earlierCount: number): void {
  const isOwn = (name: string | undefined) => name === filter.data.functionName || name === functionName(filter);
  const placeOf = (condition: number) => (condition > earlierCount ? condition : origins.indexOf(condition - 1) + 1);
  for (const block of draft.blocks) {
    const orphan = referencesOf(draft.playbook, block).find(
      ({ datapath: { filter } }) => filter && isOwn(filter.block) && placeOf(filter.condition) === 0,
    );
    if (orphan)
      throw mistake(
        `${block.data.functionName} reads ${orphan.value}, a branch that this would remove. Change that block first.`,
        "branches",
      );
  }
  mapDatapaths(draft.playbook, (text) => {
    const datapath = parseDatapath(text);
    const place = datapath?.filter && isOwn(datapath.filter.block) && placeOf(datapath.filter.condition);
    return place ? withCondition(datapath, place) : text;
  });
}

export function setSettings({ playbook, editor }: Draft, patch: JsonObject): void {
  const before = shrinkSettings(playbook, editor);
  const after = checked(settingsSchema, patched(before, patch));
  const [old, now] = [before, after].map((short) => expandSettings(short, releaseOf(playbook), editor));
  Object.assign(playbook, reapplied(old, now, playbook));
}
