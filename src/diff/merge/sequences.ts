// Three-way merges of lists and of text.
import { diff3Merge } from "node-diff3";
import { isSame } from "../values.ts";
import { eachOf, type Side, type Three } from "./conflict.ts";

/** The side to take when at most one changed, or both changed alike. */
export function undisputed({ base, ours, theirs }: Three<unknown>): Side | undefined {
  if (isSame(base, theirs) || isSame(ours, theirs)) return "ours";
  return isSame(base, ours) ? "theirs" : undefined;
}

/** Keeps what either added and drops what either removed. `replaced` is what both removed while each added something else. */
export function mergeSets<Item>(lists: Three<Item[]>): {
  items: Item[];
  added: Record<Side, Item[]>;
  replaced: Item[];
} {
  const [base, ours, theirs] = [new Set(lists.base), new Set(lists.ours), new Set(lists.theirs)];
  const inOrder = (list: Item[]) => list.filter((item) => base.has(item) && ours.has(item) && theirs.has(item));
  const weReordered = !isSame(inOrder(lists.base), inOrder(lists.ours));
  const theyReordered = !isSame(inOrder(lists.base), inOrder(lists.theirs));
  const all = new Set(theyReordered && !weReordered ? [...theirs, ...ours] : [...ours, ...theirs]);
  const added = {
    ours: lists.ours.filter((item) => !base.has(item) && !theirs.has(item)),
    theirs: lists.theirs.filter((item) => !base.has(item) && !ours.has(item)),
  };
  const bothAdded = added.ours.length > 0 && added.theirs.length > 0;
  return {
    items: [...all].filter((item) => !base.has(item) || (ours.has(item) && theirs.has(item))),
    added,
    replaced: bothAdded ? lists.base.filter((item) => !ours.has(item) && !theirs.has(item)) : [],
  };
}

/** The search for common lines is quadratic where lines repeat, so a longer text is merged whole. */
const MAX_LINES = 3000;

/** Line by line. `settle` is asked where both sides changed the same lines, and given what each has there. */
export function mergeLines(texts: Three<string>, settle: (lines: Record<Side, string[]>) => Side): string {
  const { base, ours, theirs } = eachOf(texts, (text) => text.split("\n"));
  if ([base, ours, theirs].some(({ length }) => length > MAX_LINES)) return texts[settle({ ours, theirs })];
  const merged = diff3Merge(ours, base, theirs).flatMap(({ ok, conflict }) => {
    const lines = { ours: conflict?.a ?? [], theirs: conflict?.b ?? [] };
    return ok ?? lines[settle(lines)];
  });
  return merged.join("\n");
}
