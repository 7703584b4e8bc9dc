// The three-way merge of a playbook's Python with no graph at hand, as git asks for it.
import { normalisePython } from "../../playbook/seal.ts";
import { functionsOf } from "../python-functions.ts";
import { isSame } from "../values.ts";
import { eachOf, type Side, type Three } from "./conflict.ts";
import { mergeLines, undisputed } from "./sequences.ts";

export interface MergedPython {
  /** With our text for each function in doubt. */
  python: string;
  /** The functions in doubt. */
  conflicts: string[];
}

export function mergeFunctions(pythons: Three<string>): MergedPython {
  const functions = eachOf(pythons, functionsOf);
  const conflicts = new Set<string>();
  const texts = new Map<string, string | undefined>();
  for (const name of new Set([...functions.ours.keys(), ...functions.theirs.keys()])) {
    const doubt = (): Side => {
      conflicts.add(name || "the top of the file");
      return "ours";
    };
    const versions = eachOf(functions, (all) => all.get(name));
    const isInAll = Object.values(versions).every((text) => text !== undefined);
    const side = undisputed(versions);
    texts.set(name, !side && isInAll ? mergeLines(versions as Three<string>, doubt) : versions[side ?? doubt()]);
  }
  const order = mergedOrder(eachOf(functions, (all) => [...all.keys()]));
  // `functionsOf` gathers functions of one name, so such a file would not come out in its own order.
  const isFaithful = (version: Side) => [...functions[version].values()].join("") === normalisePython(pythons[version]);
  if (!order || !isFaithful("ours") || !isFaithful("theirs"))
    return { python: pythons.ours, conflicts: ["the order of the functions"] };
  return { python: order.map((name) => texts.get(name) ?? "").join(""), conflicts: [...conflicts] };
}

/** Our order, with their new functions each before the one that follows it there. Theirs follow ours, as their ids will. */
function mergedOrder(names: Three<string[]>): string[] | undefined {
  const ours = new Set(names.ours);
  const theirs = new Set(names.theirs);
  if (
    !isSame(
      names.ours.filter((name) => theirs.has(name)),
      names.theirs.filter((name) => ours.has(name)),
    )
  )
    return undefined;
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const name of names.theirs) {
    if (!ours.has(name)) {
      waiting.push(name);
      continue;
    }
    before.set(name, waiting);
    waiting = [];
  }
  return [...names.ours.flatMap((name) => [...(before.get(name) ?? []), name]), ...waiting];
}
