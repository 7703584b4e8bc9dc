// One side may reorder a list while the other refers to its items by position. Before the merge, every version is
// renumbered to the list that the result will have.
import { descriptorOf } from "../../playbook/block-types/index.ts";
import { blocksOf } from "../../playbook/blocks.ts";
import type { JsonPath } from "../../playbook/json.ts";
import type { Block, Playbook } from "../../playbook/schema.ts";
import {
  answerShift,
  applyShift,
  conditionPlaces,
  conditionShift,
  GONE,
  isChanged,
  isMoved,
  outputShift,
  type Places,
  questionPlaces,
  type Shift,
  shiftCode,
  slotsIn,
  strandedBy,
  valuePlaces,
  withSlots,
} from "../../refactor/positions.ts";
import { isSame, setAt, valueAt } from "../values.ts";
import { fieldName, quoted } from "../wording.ts";
import { type ConflictResolver, eachOf, otherSide, SIDES, type Side, type Three } from "./conflict.ts";
import { undisputed } from "./sequences.ts";
import { takeBlock } from "./take-block.ts";

type Version = keyof Three<unknown>;

/** A list of one block, and what refers to it. */
interface Referred {
  path: JsonPath;
  placesOf(from: Version, to: Version): Places;
  /** The references of a version that would have nothing to refer to. */
  stranded(version: Version, places: Places): string[];
  renumber(version: Version, places: Places): void;
}

function commonBlocks(playbooks: Three<Playbook>): Three<Block>[] {
  return blocksOf(playbooks.base)
    .map(({ id }) => eachOf(playbooks, ({ coa }) => coa.data.nodes[id] as Block))
    .filter(({ ours, theirs }) => ours && theirs);
}

function align(blocks: Three<Block>, list: Referred, resolver: ConflictResolver): void {
  const { path } = list;
  const lists = eachOf(blocks, (block) => valueAt(block, path));
  if (isSame(lists.ours, lists.theirs)) return;
  for (const side of SIDES) {
    const other = otherSide(side);
    const places = list.placesOf("base", side);
    if (!isChanged(places)) continue;
    const [use] = newUses(list.stranded(other, list.placesOf(other, side)), list.stranded("base", places));
    if (!use && !isMoved(places)) continue;
    const message = use
      ? `${other} reads ${quoted(use)}, and ${side} removed, replaced or moved what that refers to`
      : `${fieldName(path)}: ${side} reordered them, and ${other} changed them too`;
    const agreed = use ? undefined : undisputed(lists);
    const winner = agreed ?? resolver.decide(blocks.ours, path, message, use ? other : "ours");
    for (const version of ["base", otherSide(winner)] as const) list.renumber(version, list.placesOf(version, winner));
    if (!agreed) setAt(blocks[otherSide(winner)], path, lists[winner]);
    return;
  }
}

function newUses(uses: string[], earlier: string[]): string[] {
  const left = [...earlier];
  return uses.filter((use) => !left.includes(use) || !left.splice(left.indexOf(use), 1));
}

export function alignAnswers(playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  for (const blocks of commonBlocks(playbooks).filter(({ base }) => base.type === "prompt")) {
    const answers: Referred = {
      path: ["data", "responses"],
      placesOf: (from, to) => questionPlaces(blocks[from], blocks[to]),
      stranded: (version, places) => strandedIn(playbooks[version], answerShift(blocks[version], places)),
      renumber(version, places) {
        const shift = answerShift(blocks[version], places);
        if (shift) applyShift(shift, playbooks[version]);
      },
    };
    align(blocks, answers, resolver);
  }
}

function strandedIn(playbook: Playbook, shift: Shift | undefined, { onlyCode = false } = {}): string[] {
  return (shift ? strandedBy(shift, playbook) : []).flatMap(({ text, code }) => (code || !onlyCode ? text : []));
}

export function alignSlots(playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  for (const blocks of commonBlocks(playbooks)) {
    for (const { path } of descriptorOf(blocks.base).templates?.(blocks.base.data) ?? []) {
      const [textPath, listPath] = [
        ["data", ...path],
        ["data", ...path.slice(0, -1), "parameters"],
      ];
      const texts = eachOf(blocks, (block) => valueAt(block, textPath)) as Three<string>;
      if (!Object.values(texts).every((text) => typeof text === "string")) continue;
      const lists = eachOf(blocks, (block) => (valueAt(block, listPath) ?? []) as unknown[]);
      const slots: Referred = {
        path: listPath,
        placesOf: (from, to) => valuePlaces(lists[from], lists[to]),
        stranded: (version, places) =>
          slotsIn(texts[version]).flatMap((slot) =>
            Number.isNaN(slot) ? "{}" : places[slot] === GONE ? `{${slot}}` : [],
          ),
        renumber: (version, places) => setAt(blocks[version], textPath, withSlots(texts[version], places)),
      };
      if (texts.ours !== texts.theirs) align(blocks, slots, resolver);
    }
  }
}

/** Custom code can read a filter's conditions and a code block's outputs too. `removals.ts` judges the blocks' own reads. */
export function alignReadsInCode(playbooks: Three<Playbook>, resolver: ConflictResolver): void {
  for (const blocks of commonBlocks(playbooks)) {
    const shiftTo = (from: Version, to: Side) =>
      conditionShift(blocks[to], conditionPlaces(blocks[from], blocks[to])) ?? outputShift(blocks[from], blocks[to]);
    const side = SIDES.find((one) => shiftTo("base", one) && shiftTo(otherSide(one), one));
    if (!side) continue;
    const other = otherSide(side);
    const [uses = [], earlier = []] = ([other, "base"] as const).map((version) =>
      strandedIn(playbooks[version], shiftTo(version, side), { onlyCode: true }),
    );
    const [use] = newUses(uses, earlier);
    const message = `custom code reads ${quoted(use ?? "")} in ${other}, and ${side} removed that condition`;
    if (use && resolver.decide(blocks.ours, ["conditions"], message, other) === other) {
      takeBlock(playbooks[side], playbooks[other], blocks.base.id);
      continue;
    }
    for (const version of ["base", other] as const) shiftCode(shiftTo(version, side) as Shift, playbooks[version]);
  }
}
