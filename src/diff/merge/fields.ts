// The three-way merge of one block's fields, or of a playbook's settings.

import { isObject } from "../../platform/json.ts";
import type { JsonPath } from "../../playbook/json.ts";
import { schemaLevel } from "../../playbook/versions/releases.ts";
import { isSame, own } from "../values.ts";
import { fieldName, isTextField, shown } from "../wording.ts";
import { eachOf, SIDES, type Side, type Three } from "./conflict.ts";
import { mergeLines, mergeSets, undisputed } from "./sequences.ts";

export interface FieldConflicts {
  /** Noise and bookkeeping never conflict. */
  matters(path: JsonPath): boolean;
  decide(path: JsonPath, message: string): Side;
}

const SETS = /^(labels|tags|data\.advanced\.notRequiredJoins|data\.nestedNodeChildren)$/;
const NAMED_LISTS = /^coa\.(input|output)_spec$/;
const RELEASES = /^coa\.(schema|version)$/;
/** Objects whose parts make sense only together. */
const WHOLE = /^data\.(approver|customFunction|values\.set_owner\.user)$/;

export function mergeField(values: Three<unknown>, path: JsonPath, judge: FieldConflicts): unknown {
  const side = undisputed(values);
  if (side) return values[side];
  const merged = mergeParts(values, path, judge);
  if (merged !== undefined) return merged;
  if (!judge.matters(path)) return values.ours;
  const said = (value: unknown) => (value === undefined ? "removed it" : `has ${shown(value)}`);
  return values[judge.decide(path, `${fieldName(path)}: ours ${said(values.ours)}, theirs ${said(values.theirs)}`)];
}

/** Undefined if the value cannot be merged part by part. */
function mergeParts(values: Three<unknown>, path: JsonPath, judge: FieldConflicts): unknown {
  const dotted = path.join(".");
  const part = (key: string | number, within = values) =>
    mergeField(
      eachOf(within, (value) => own(value, key)),
      [...path, key],
      judge,
    );
  const members = (objects: Three<unknown>) => {
    const keys = new Set(SIDES.flatMap((side) => Object.keys(objects[side] ?? {})));
    return [...keys].map((key) => [key, part(key, objects)] as const).filter(([, value]) => value !== undefined);
  };

  if (isObject(values.ours) && isObject(values.theirs))
    return WHOLE.test(dotted) ? undefined : Object.fromEntries(members(values));
  if (typeof values.ours === "string" && typeof values.theirs === "string") {
    if (RELEASES.test(dotted))
      return schemaLevel(values.theirs) > schemaLevel(values.ours) ? values.theirs : values.ours;
    if (!isTextField(path)) return undefined;
    const settle = (lines: Record<Side, string[]>) => {
      const [ours, theirs] = SIDES.map((side) => shown(lines[side].join("\n").trim()));
      return judge.decide(path, `${fieldName(path)}: in the same lines, ours has ${ours}, theirs has ${theirs}`);
    };
    return mergeLines(
      eachOf(values, (text) => String(text ?? "")),
      settle,
    );
  }

  if (!Object.values(values).every((value) => Array.isArray(value ?? []))) return undefined;
  const lists = eachOf(values, (list) => (list ?? []) as unknown[]);
  if (SETS.test(dotted)) {
    const { items, replaced } = mergeSets(lists);
    return replaced.length > 0 ? undefined : items;
  }
  if (NAMED_LISTS.test(dotted)) {
    const byName = eachOf(lists, (list) => Object.fromEntries(list.map((port) => [own(port, "name"), port])));
    return members(byName).map(([, port]) => port);
  }
  if (!lists.base.every(isObject) && !/[pP]arameters$/.test(dotted)) return undefined;
  return SIDES.every((side) => keepsPlaces(lists.base, lists[side])) ? lists.base.map((_, at) => part(at)) : undefined;
}

/** Whether each item is still the same item, if perhaps edited. */
function keepsPlaces(before: unknown[], after: unknown[]): boolean {
  const meaning = (item: unknown) => (own(item, "comparisons") ? shown(item) : item);
  const cameFromElsewhere = (item: unknown, at: number) =>
    !isSame(meaning(item), meaning(before[at])) && before.some((old) => isSame(meaning(old), meaning(item)));
  return before.length === after.length && !after.some(cameFromElsewhere);
}
