// The speed of authoring, as ratios from one run: npm run bench -- authoring-speed CORPUS
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ladder } from "../test/support/graphs.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { BARE_NODE, type CommandLine, race, sampleFolder, savedGraph, scratch, soarctl } from "./timing.ts";

const output = ([program, ...args]: CommandLine) =>
  execFileSync(program, args, { stdio: ["ignore", "pipe", "ignore"] });

const stems = stemsIn(join(corpusFolder(), "sealed"));
const payload = join(scratch, "payload.txt");
writeFileSync(payload, output(soarctl("block", "copy", "fixtures/playbooks/Phishing_Triage.json")));

function commandsOn(source: string, name: string) {
  const spec = soarctl("spec", source, "--out", join(scratch, `${name}-specs`));
  output(spec);
  return {
    spec,
    new: soarctl("new", join(scratch, `${name}-specs`), "--out", join(scratch, `${name}-built`), "--force"),
    edit: soarctl("edit", source, "{op: tidy}", "--dry-run"),
  };
}
const [few, many] = [100, 1000].map((size) => commandsOn(sampleFolder(stems, size), `folder-${size}`));
const [small, large] = [200, 2000].map((size) =>
  commandsOn(savedGraph(`ladder-${size}`, ladder(size)), `ladder-${size}`),
);

const rows: [
  work: string,
  against: string,
  target: number,
  measured: CommandLine,
  reference: CommandLine,
  rounds: number,
][] = [
  ["`block decode`", "`node -e 0`", 2, soarctl("block", "decode", payload), BARE_NODE, 21],
  ["`spec`, 1,000 playbooks", "100", 12, many.spec, few.spec, 3],
  ["`new`, 1,000 playbooks", "100", 12, many.new, few.new, 3],
  ["`spec`, 2,000 blocks", "200", 12, large.spec, small.spec, 3],
  ["`new`, 2,000 blocks", "200", 12, large.new, small.new, 3],
  ["`edit`, 2,000 blocks", "200", 12, large.edit, small.edit, 3],
];

printTable(
  ["Work", "Against", "Times (ms)", "Ratio", "Target"],
  rows.map(([work, against, target, measured, reference, rounds]) => {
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
