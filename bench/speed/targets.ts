// The targets that are ratios of two whole processes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printTable, stemsIn } from "../corpus-files.ts";
import { BARE_NODE, baseline, type CommandLine, race, scratch, soarctl, withPeakMemory } from "../timing.ts";
import { mostlyEqual, newest, sample, tenthUnlike, thousand } from "./inputs.ts";
import { printRename } from "./rename.ts";

export function printTargets(): void {
  const [sealed, unlike] = [newest(), tenthUnlike()];
  const hasCode = (stem: string) => readFileSync(`${stem}.json`, "utf8").includes('"type": "code"');
  const withCode = `${stemsIn(sealed).slice(500).find(hasCode)}.json`;
  const moved = ["before", "after"].map((side) => join(sample(`saves/layout/${side}`, 10), "playbook_1.json"));
  const payload = join(scratch, "payload.txt");
  const [node, ...copy] = soarctl("block", "copy", "fixtures/playbooks/Phishing_Triage.json");
  writeFileSync(payload, execFileSync(node, copy, { stdio: ["ignore", "pipe", "ignore"] }));
  const everyRule = (folder: string) => soarctl("check", folder, "--preset", "splunk-community");

  const rows: [work: string, target: number, measured: CommandLine, reference: CommandLine][] = [
    ["`drift`, 1,000 playbooks", 0.4, soarctl("drift", sealed), baseline(sealed)],
    ["The same, a tenth drifted or restyled", 0.4, soarctl("drift", unlike), baseline(unlike)],
    ["`check`, 1,000 playbooks", 0.8, soarctl("check", sealed), baseline(sealed)],
    ["The same, with every rule", 0.8, everyRule(sealed), baseline(sealed)],
    ["The same, a tenth drifted or restyled", 0.8, everyRule(unlike), baseline(unlike)],
    [
      "`diff`, two folders of 1,000, 50 changed",
      0.5,
      soarctl("diff", thousand.before, mostlyEqual()),
      baseline(thousand.before),
    ],
    [
      "`diff`, two folders of 1,000, all changed",
      0.5,
      soarctl("diff", thousand.before, thousand.after),
      baseline(thousand.before),
    ],
    ["`inventory`, 1,000 playbooks", 1, soarctl("inventory", sealed), baseline(sealed)],
    ["`drift`, one playbook", 2, soarctl("drift", withCode), BARE_NODE],
    ["`layout-only`, one playbook", 2, soarctl("layout-only", ...moved), BARE_NODE],
    ["`block decode`", 2, soarctl("block", "decode", payload), BARE_NODE],
    ["`check`, one playbook with custom code, among 1,000", 4, soarctl("check", withCode), BARE_NODE],
  ];
  printTable(
    ["Work", "Against", "Times (ms)", "Ratio", "Target"],
    rows.map(([work, target, measured, reference]) => {
      const isStart = reference === BARE_NODE;
      const [ours = 0, theirs = 0] = race([measured, reference], isStart ? 21 : 5);
      const times = `${ours.toFixed(0)} / ${theirs.toFixed(0)}`;
      return [
        work,
        isStart ? "`node -e 0`" : "the baseline",
        times,
        (ours / theirs).toFixed(2),
        `${target}${ours / theirs > target ? " (missed)" : ""}`,
      ];
    }),
  );
  const { command, megabytes } = withPeakMemory(everyRule(sealed));
  race([command], 1);
  console.log(`Peak memory of \`check\` with every rule on 1,000 playbooks: ${megabytes()} MB (target 300).\n`);
  printRename(sealed);
}
