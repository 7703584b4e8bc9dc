// The diff, the layout-only verdict and the merge on real saves: npm run bench -- review CORPUS
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findDrift } from "../src/compile/drift.ts";
import { applyChanges } from "../src/diff/apply.ts";
import { diffVersions, layoutResult, type Version } from "../src/diff/diff.ts";
import { diffGraphs } from "../src/diff/graph-diff.ts";
import { matchBlocks } from "../src/diff/match.ts";
import { mergePairs } from "../src/diff/merge/merge.ts";
import { isOnlyMoved } from "../src/diff/only-moved.ts";
import { changeLines } from "../src/diff/text.ts";
import { PLAIN } from "../src/platform/terminal.ts";
import { blocksOf } from "../src/playbook/blocks.ts";
import { normalisePython } from "../src/playbook/seal.ts";
import { type CorpusPair, corpusFolder, pairsIn, printTable } from "./corpus-files.ts";
import { GRAPH_EDITS, PYTHON_EDITS } from "./planted-edits.ts";

const corpus = corpusFolder();
const tallies = new Map<string, [held: number, tried: number]>();

function tally(claim: string, holds: boolean, { stem }: CorpusPair): void {
  const [held, tried] = tallies.get(claim) ?? [0, 0];
  tallies.set(claim, [held + Number(holds), tried + 1]);
  if (!holds) console.error(`${claim}: not for ${stem}`);
}

function* saves(kind: string): Generator<[CorpusPair, CorpusPair]> {
  const later = pairsIn(join(corpus, "saves", kind, "after"));
  for (const before of pairsIn(join(corpus, "saves", kind, "before"))) yield [before, later.next().value];
}

function passes(before: Version, after: Version): boolean {
  return isOnlyMoved(before, after) || layoutResult(diffVersions(before, after)).status === "pass";
}

function gitDiffLines(before: CorpusPair, after: CorpusPair): number {
  const linesOf = (extension: string) => {
    const { stdout } = spawnSync("git", ["diff", "--no-index", before.stem + extension, after.stem + extension]);
    return stdout.toString().split("\n").length - 1;
  };
  return linesOf(".json") + linesOf(".py");
}

/** Whether a merge holds all of a save, and the places of a side that only moved every block. */
function keepsBoth(base: CorpusPair, save: CorpusPair, isOurs: boolean): boolean {
  const moved = { ...base, playbook: structuredClone(base.playbook) };
  for (const block of blocksOf(moved.playbook))
    Object.assign(block, { x: (block.x ?? 0) + 1013, y: (block.y ?? 0) + 507 });
  const [ours, theirs] = isOurs ? [save, moved] : [moved, save];
  const { text, conflicts } = mergePairs({ base, ours, theirs }, new Map());
  const merged = { playbook: JSON.parse(text.json), python: text.python };
  const isPlaced = [...matchBlocks(base.playbook, save.playbook)].every(([old, { id }]) => {
    const [wanted, found] = [moved.playbook, merged.playbook].map(
      ({ coa }, at) => coa.data.nodes[at === 0 ? old.id : id],
    );
    return wanted.x === found?.x && wanted.y === found?.y;
  });
  return (
    conflicts.length === 0 &&
    isPlaced &&
    passes(save, merged) &&
    normalisePython(text.python) === normalisePython(save.python) &&
    findDrift(merged.playbook, merged.python).status === findDrift(save.playbook, save.python).status
  );
}

for (const [before, after] of saves("layout")) tally("A save in `saves/layout` passes", passes(before, after), after);

const sizes: [ours: number, git: number][] = [];
for (const [before, after] of saves("changed")) {
  const diff = diffVersions(before, after);
  tally("A save in `saves/changed` fails", !passes(before, after), after);
  const isAttributed = diff.changes.every(({ kind, block }) => kind === "field" || (block && kind !== "python"));
  tally("All its changes are to a block or a setting", isAttributed && diff.changes.length > 0, after);
  const applied = applyChanges(before.playbook, diffGraphs(before.playbook, after.playbook));
  tally("Applying its diff gives it", diffGraphs(applied, after.playbook).length === 0, after);
  tally(
    "Merged with every block moved, either way round, both are kept",
    [true, false].every((isOurs) => keepsBoth(before, after, isOurs)),
    after,
  );
  // The heading counts as a line.
  sizes.push([changeLines(diff.changes, PLAIN).length + 1, gitDiffLines(before, after)]);
}

for (const pair of pairsIn(join(corpus, "sealed"))) {
  const planted = [
    ...Object.values(PYTHON_EDITS).map((edit) => ({ playbook: pair.playbook, python: edit(pair.python) })),
    ...Object.values(GRAPH_EDITS).map((edit) => ({ playbook: edit(pair.playbook), python: pair.python })),
  ];
  for (const edited of planted.filter(({ playbook, python }) => playbook && python))
    tally("A planted edit fails", !passes(pair, edited), pair);
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] as number;
const [ours, git] = [median(sizes.map(([lines]) => lines)), median(sizes.map(([, lines]) => lines))];
printTable(
  ["Claim", "Holds"],
  [
    ...[...tallies].map(([claim, [held, tried]]) => [claim, `${held} of ${tried}`]),
    ["Median lines, against `git diff`", `${ours} against ${git} (${(ours / git).toFixed(3)})`],
  ],
);
