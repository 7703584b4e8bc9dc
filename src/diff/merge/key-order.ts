// The order of a block's parameters or platform calls, which only the Python records.
import type { Block } from "../../playbook/schema.ts";
import { hasSeveralCalls } from "../effects.ts";
import { isSame } from "../values.ts";
import { type ConflictResolver, eachOf, otherSide, type Three } from "./conflict.ts";
import { mergeSets, undisputed } from "./sequences.ts";

export function mergeKeyOrder(
  block: Block,
  saved: Three<readonly string[] | undefined>,
  resolver: ConflictResolver,
): string[] {
  const lists = eachOf(saved, (keys) => [...(keys ?? saved.base ?? [])]);
  const isShared = (key: string) => Object.values(lists).every((keys) => keys.includes(key));
  const { base, ours, theirs } = eachOf(lists, (keys) => keys.filter(isShared));
  if (hasSeveralCalls(block) && !isSame(base, ours) && !isSame(base, theirs) && !isSame(ours, theirs)) {
    const winner = resolver.decide(block, ["calls"], "both sides changed the order of its calls");
    return [...new Set([...lists[winner], ...lists[otherSide(winner)]])];
  }
  const author = undisputed(lists);
  // A key that one side removed may have been kept by a conflict.
  return [...new Set([...(author ? lists[author] : mergeSets(lists).items), ...lists.ours, ...lists.theirs])];
}
