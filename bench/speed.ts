// The speed targets, as ratios from one run: npm run bench -- speed CORPUS
import { join } from "node:path";
import { ladder } from "../test/support/graphs.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { BARE_NODE, baseline, type CommandLine, race, sampleFolder, savedGraph, soarctl } from "./timing.ts";

const stems = stemsIn(join(corpusFolder(), "sealed"));
const thousand = sampleFolder(stems, 1000);
const tenThousand = sampleFolder(stems, 10_000);
const one = join(thousand, "playbook_500.json");
const [small, large] = [savedGraph("small", ladder(200)), savedGraph("large", ladder(2000))];

const ROWS: [
  work: string,
  against: string,
  target: number,
  measured: CommandLine,
  reference: CommandLine,
  rounds: number,
][] = [
  ["`drift`, 1,000 playbooks", "the baseline", 0.5, soarctl("drift", thousand), baseline(thousand), 7],
  ["`drift`, one playbook", "`node -e 0`", 2, soarctl("drift", one), BARE_NODE, 21],
  ["`drift`, 10,000 playbooks", "1,000", 12, soarctl("drift", tenThousand), soarctl("drift", thousand), 3],
  ["`drift`, 2,000 blocks", "200", 12, soarctl("drift", large), soarctl("drift", small), 7],
];

printTable(
  ["Work", "Against", "Times (ms)", "Ratio", "Target"],
  ROWS.map(([work, against, target, measured, reference, rounds]) => {
    const [ours = 0, theirs = 0] = race([measured, reference], rounds);
    return [
      work,
      against,
      `${ours.toFixed(0)} / ${theirs.toFixed(0)}`,
      (ours / theirs).toFixed(2),
      `${target}${ours / theirs > target ? " (missed)" : ""}`,
    ];
  }),
);
