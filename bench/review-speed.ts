// The speed of diff, layout-only, merge and graph, as ratios from one run: npm run bench -- review-speed CORPUS
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { ladder } from "../test/support/graphs.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { BARE_NODE, baseline, type CommandLine, race, sampleFolder, savedGraph, soarctl } from "./timing.ts";

const sample = (set: string, size: number, name: string) =>
  sampleFolder(stemsIn(join(corpusFolder(), "saves", set)), size, name);
const [before, after] = [sample("changed/before", 1000, "before"), sample("changed/after", 1000, "after")];
const mostlyEqual = sample("changed/before", 1000, "mostly-equal");
for (let at = 0; at < 1000; at += 20)
  for (const name of [`playbook_${at}.json`, `playbook_${at}.py`])
    copyFileSync(join(after, name), join(mostlyEqual, name));
const moved = ["before", "after"].map((side) =>
  join(sample(`layout/${side}`, 10, `layout-${side}`), "playbook_1.json"),
);

/** A ladder, and the same with every block moved and every lookup changed. */
function ladders(size: number): [string, string] {
  const changed = ladder(size);
  for (const block of Object.values<{ x: number; data: { parameters?: object } }>(changed.coa.data.nodes)) {
    block.x += 20;
    if (block.data.parameters && "depth" in block.data.parameters) block.data.parameters.depth = "3";
  }
  return [savedGraph(`old-${size}`, ladder(size)), savedGraph(`new-${size}`, changed)];
}
const [small, large] = [ladders(200), ladders(2000)];

const ROWS: [work: string, against: string, target: number, measured: CommandLine, reference: CommandLine][] = [
  ["`diff`, 1,000 playbooks, 50 changed", "the baseline", 0.5, soarctl("diff", before, mostlyEqual), baseline(before)],
  ["`diff`, 1,000 playbooks, all changed", "the baseline", 0.5, soarctl("diff", before, after), baseline(before)],
  ["`layout-only`, one playbook", "`node -e 0`", 2, soarctl("layout-only", ...moved), BARE_NODE],
  ["`diff`, 2,000 blocks", "200", 12, soarctl("diff", ...large), soarctl("diff", ...small)],
  ["`merge`, 2,000 blocks", "200", 12, soarctl("merge", large[0], ...large), soarctl("merge", small[0], ...small)],
  ["`graph`, 2,000 blocks", "200", 12, soarctl("graph", large[0]), soarctl("graph", small[0])],
];

printTable(
  ["Work", "Against", "Times (ms)", "Ratio", "Target"],
  ROWS.map(([work, against, target, measured, reference]) => {
    const [ours = 0, theirs = 0] = race([measured, reference], reference === BARE_NODE ? 21 : 5);
    const ratio = ours / theirs;
    return [
      work,
      against,
      `${ours.toFixed(0)} / ${theirs.toFixed(0)}`,
      ratio.toFixed(2),
      `${target}${ratio > target ? " (missed)" : ""}`,
    ];
  }),
);
