// Which removed playbook or function is which added one. A wrong guess still shows every difference between the two.
import { blocksOf } from "../playbook/blocks.ts";
import { describeBlock } from "../playbook/describe.ts";
import type { Version } from "./diff.ts";

/** The share of their traits that two versions of one file have in common, at least. Git asks the same of lines. */
const LEAST_LIKENESS = 0.5;
/** What the editor writes into every custom function and classic playbook. */
const BOILERPLATE = /^(#|"""|import |from |def |return\b|assert json|outputs = \{\}|phantom\.debug|\W*$)/;

function traitsOf({ playbook, document, python = "" }: Version): Set<string> {
  const blocks = playbook && !playbook.coa.data.customCode ? blocksOf(playbook) : [];
  const working = blocks.filter(({ type }) => type !== "start" && type !== "end");
  const traits =
    working.length > 0
      ? working.flatMap((block) => [`name ${block.data.functionName}`, `${block.type} ${describeBlock(block)}`])
      : python.split("\n").flatMap((line) => (BOILERPLATE.test(line.trim()) ? [] : line.trim()));
  const kind = playbook || document?.coa ? "playbook" : "function";
  return new Set((traits.length > 0 ? traits : [python]).map((trait) => `${kind} ${trait}`));
}

/** From each added item that continues a removed one to that one. `versionOf` gives nothing for what cannot be read. */
export function matchRenamed<Item>(
  removed: Item[],
  added: Item[],
  versionOf: (item: Item) => (Version & { name: string }) | undefined,
): Map<Item, Item> {
  const describe = (item: Item) => {
    const version = versionOf(item);
    return version ? { item, name: version.name, python: version.python, traits: traitsOf(version) } : [];
  };
  const olds = removed.flatMap(describe);
  type Described = (typeof olds)[number];
  const holders = new Map<string, Described[]>();
  for (const old of olds) for (const trait of old.traits) if (!holders.get(trait)?.push(old)) holders.set(trait, [old]);
  const couples = added.flatMap(describe).flatMap((now) => {
    const shared = new Map<Described, number>();
    for (const trait of now.traits)
      for (const old of holders.get(trait) ?? []) shared.set(old, (shared.get(old) ?? 0) + 1);
    return [...shared].flatMap(([old, count]) => {
      const likeness = (2 * count) / (old.traits.size + now.traits.size);
      const rank = likeness + Number(old.name === now.name) + Number(old.python === now.python);
      return likeness >= LEAST_LIKENESS ? { old: old.item, now: now.item, rank } : [];
    });
  });
  const [origins, taken] = [new Map<Item, Item>(), new Set<Item>()];
  for (const { old, now } of couples.sort((a, b) => b.rank - a.rank)) {
    if (origins.has(now) || taken.has(old)) continue;
    origins.set(now, old);
    taken.add(old);
  }
  return origins;
}
