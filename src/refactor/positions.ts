// What is referred to by its position: a prompt's answers, a filter's conditions and a template's slots. When the list
// changes, the references must move with it. A code block's outputs are followed in the same way, by name.
import type { EditorState } from "../compile/compile.ts";
import { readPython } from "../languages/python/read.ts";
import { rewritten } from "../languages/python/rewrite.ts";
import { conditionsOf, functionName, identifier } from "../playbook/blocks.ts";
import { describeCondition } from "../playbook/conditions.ts";
import { type CodeField, codeFieldsOf, isInUse } from "../playbook/custom-code.ts";
import { firstKey, parseDatapath, withCondition, withFirstKey, withPath } from "../playbook/datapath.ts";
import { Graph } from "../playbook/graph.ts";
import { referencesOf } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { mapDatapaths } from "./rename.ts";
import { respellCode } from "./rename-in-code.ts";

export const GONE = -1;

/** For each earlier item, its index now, or `GONE`. */
export type Places = number[];

export type Likeness<Item> = (old: Item, now: Item, isSamePlace: boolean) => boolean;

/** `likenesses` go from the surest to the loosest. Among equals, an item keeps its place. */
export function placesOf<Item>(before: Item[], after: Item[], likenesses: Likeness<Item>[]): Places {
  const places = before.map(() => GONE);
  const taken = new Set<number>();
  for (const isLike of likenesses) {
    for (const mayMove of [false, true]) {
      for (const [from, old] of before.entries()) {
        if (places[from] !== GONE) continue;
        const fits = (now: Item, at: number) =>
          (mayMove || at === from) && !taken.has(at) && isLike(old, now, at === from);
        places[from] = after.findIndex(fits);
        taken.add(places[from]);
      }
    }
  }
  return places;
}

export function isMoved(places: Places): boolean {
  return places.some((place, at) => place !== at && place !== GONE);
}

export function isChanged(places: Places): boolean {
  return places.some((place, at) => place !== at);
}

/** In a list that kept its length, another value in the same place is an edit of the item. */
export function valuePlaces(before: unknown[], after: unknown[]): Places {
  return placesOf(before, after, [Object.is, (_, __, isSamePlace) => isSamePlace && before.length === after.length]);
}

export function conditionPlaces(old: Block, now: Block): Places {
  return placesOf(conditionsOf(old), conditionsOf(now), [
    (a, b) => describeCondition(a) === describeCondition(b),
    (a, b) => !!a.customName && a.customName === b.customName,
    (_, __, isSamePlace) => isSamePlace,
  ]);
}

/** A question with mostly the same words was reworded. Any other is a new one, unless `trustsPlaces`. */
export function questionPlaces(old: Block, now: Block, { trustsPlaces = false } = {}): Places {
  const [before = [], after = []] = [old, now].map((block) =>
    block.type === "prompt" ? block.data.responses?.map(({ responsePrompt }) => responsePrompt ?? "") : [],
  );
  const wordsOf = (question: string) => new Set(question.toLowerCase().match(/[\p{L}\d]+/gu));
  const isReworded = (a: string, b: string) => {
    const [was, is] = [wordsOf(a), wordsOf(b)];
    return [...was].every((word) => is.has(word)) || [...is].every((word) => was.has(word));
  };
  return placesOf(before, after, [
    Object.is,
    (a, b) => isReworded(a, b) && after.filter((other) => !before.includes(other) && isReworded(a, other)).length === 1,
    (_, __, isSamePlace) => trustsPlaces && isSamePlace && before.length === after.length,
  ]);
}

/** How the references to one block change. */
export interface Shift {
  block: Block;
  /** What the references pick, such as "question". */
  noun: string;
  /** The new text of a datapath or key, or nothing if what it picks is gone. Other text comes back as it is. */
  of(text: string): string | undefined;
  /** Whether a string in some block's code picks by position in a way that cannot be rewritten. */
  isOpaque?(text: string, isNext: boolean): boolean;
}

const names = (block: Block) => (name: string | undefined) =>
  name !== undefined && identifier(name) === functionName(block);

export function answerShift(block: Block, places: Places): Shift | undefined {
  if (!isChanged(places)) return undefined;
  const pathIn = (text: string) => {
    const datapath = parseDatapath(text);
    return datapath?.kind === "action_result" && names(block)(datapath.block) ? datapath : undefined;
  };
  return {
    block,
    noun: "question",
    of(text) {
      const datapath = pathIn(text);
      const [, number, rest] = /^summary\.responses\.(\d+)(\..*)?$/s.exec(datapath?.path ?? "") ?? [];
      const place = places[Number(number)];
      if (!datapath || place === undefined) return text;
      return place === GONE ? undefined : withPath(datapath, `summary.responses.${place}${rest ?? ""}`);
    },
    isOpaque: (text, isNext) =>
      (isNext && text === "responses") || /^summary(\.responses(\.(\*|\{.*|%.*)?)?)?$/.test(pathIn(text)?.path ?? ""),
  };
}

export function conditionShift(block: Block, places: Places): Shift | undefined {
  if (block.type !== "filter" || !isChanged(places)) return undefined;
  return {
    block,
    noun: "branch",
    of(text) {
      const datapath = parseDatapath(text);
      const [, name = datapath?.filter?.block, number = datapath?.filter?.condition] =
        /^(\w+):condition_(\d+)$/.exec(text) ?? [];
      const place = names(block)(name) ? places[Number(number) - 1] : undefined;
      if (place === undefined || place === GONE) return place === GONE ? undefined : text;
      return datapath ? withCondition(datapath, place + 1) : `${name}:condition_${place + 1}`;
    },
  };
}

/** Only for outputs that were renamed. `check` reports the readers of one that is gone. */
export function outputShift(old: Block, block: Block): Shift | undefined {
  const [before = [], after = []] = [old, block].map((one) =>
    one.type === "code" ? one.data.outputVariables?.map((name) => identifier(name ?? "")) : [],
  );
  const [gone, fresh] = [
    before.filter((name) => !after.includes(name)),
    after.filter((name) => !before.includes(name)),
  ];
  if (gone.length === 0 || gone.length !== fresh.length) return undefined;
  return {
    block,
    noun: "output",
    of(text) {
      const datapath = parseDatapath(text);
      const isOutput = datapath?.kind === "code_output";
      const [, name, output] = isOutput
        ? [text, datapath.block, firstKey(datapath.path)]
        : (/^(\w+):(\w+)$/.exec(text) ?? []);
      const renamed = names(block)(name) ? fresh[gone.indexOf(identifier(output ?? ""))] : undefined;
      return renamed === undefined ? text : isOutput ? withFirstKey(datapath, renamed) : `${name}:${renamed}`;
    },
  };
}

/** A reference that a shift cannot move. */
export interface Stranded {
  reader?: Block;
  text: string;
  code?: CodeField;
}

const stringsIn = (code: string, { block, isOpaque }: Shift) =>
  readPython(code, code.includes(functionName(block)) || (!!isOpaque && code.includes("responses"))).strings;

export function strandedBy(shift: Shift, playbook: Playbook): Stranded[] {
  const graph = new Graph(playbook);
  const next = graph.successors(graph.block(shift.block.id) ?? shift.block);
  const inFields = graph.blocks.flatMap((reader) =>
    referencesOf(playbook, reader).flatMap(({ value }) =>
      shift.of(value) === undefined ? { reader, text: value } : [],
    ),
  );
  const inCode = codeFieldsOf(playbook).flatMap((code) => {
    if (!isInUse(code, graph) || code.block?.id === shift.block.id) return [];
    const isNext = !code.block || next.includes(code.block) || code.text.includes(functionName(shift.block));
    return stringsIn(code.text, shift)
      .filter(({ text }) => shift.of(text) === undefined || shift.isOpaque?.(text, isNext))
      .map(({ text }) => ({ reader: code.block, text, code }));
  });
  return [...inFields, ...inCode];
}

/** Moves the references in the blocks' fields and in custom code, in place. Those that are stranded stay. */
export function applyShift(shift: Shift, playbook: Playbook, state: Partial<EditorState> = {}): void {
  const original = structuredClone(playbook);
  mapDatapaths(playbook, (text) => (parseDatapath(text) ? (shift.of(text) ?? text) : text));
  shiftCode(shift, playbook, original, state);
}

/** The same in custom code alone. `original` is the playbook before its fields were shifted, if they were. */
export function shiftCode(
  shift: Shift,
  playbook: Playbook,
  original = playbook,
  state: Partial<EditorState> = {},
): void {
  respellCode(original, playbook, { state }, (code, _, { block }) =>
    block?.id === shift.block.id
      ? code
      : rewritten(
          code,
          stringsIn(code, shift).map(({ from, to, text }) => {
            const [, key = "", rest = text] = /^(\w+__inputs:\d+:)(.*)$/s.exec(text) ?? [];
            return { from, to, text: key + (shift.of(rest) ?? rest) };
          }),
        ),
  );
}

const SLOT = /\{\{|\}\}|\{(\d*)(?=[}!:.[])/g;

/** The positions that a template's slots name. A slot with no number gives NaN. */
export function slotsIn(template: string): number[] {
  return [...template.matchAll(SLOT)].flatMap(([, number]) =>
    number === undefined ? [] : Number.parseInt(number, 10),
  );
}

export function withSlots(template: string, places: Places): string {
  return template.replace(SLOT, (whole, number?: string) => {
    const place = number ? places[Number(number)] : undefined;
    return place === undefined || place === GONE ? whole : `{${place}`;
  });
}
