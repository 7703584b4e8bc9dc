// The speed targets of `check`, with every rule on: npm run bench -- check-speed CORPUS
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ladder } from "../test/support/graphs.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { BARE_NODE, baseline, type CommandLine, race, sampleFolder, savedGraph, soarctl } from "./timing.ts";

const stems = stemsIn(join(corpusFolder(), "sealed"));
const [thousand, tenThousand] = [sampleFolder(stems, 1000), sampleFolder(stems, 10_000)];
const [small, large] = [savedGraph("small", ladder(200)), savedGraph("large", ladder(2000))];
const check = (path: string) => soarctl("check", path);
const everyRule = soarctl("check", thousand, "--preset", "splunk-community");

const ROWS: [work: string, against: string, target: number, commands: CommandLine[], rounds: number][] = [
  ["`check`, 1,000 playbooks", "the baseline", 1, [check(thousand), baseline(thousand)], 7],
  ["The same with `splunk-community`", "the baseline", 1, [everyRule, baseline(thousand)], 7],
  ["`check`, one playbook among 1,000", "`node -e 0`", 6, [check(join(thousand, "playbook_500.json")), BARE_NODE], 21],
  ["`check`, 10,000 playbooks", "1,000", 12, [check(tenThousand), check(thousand)], 3],
  ["`check`, 2,000 blocks in joins", "200", 12, [check(large), check(small)], 7],
];

printTable(
  ["Work", "Against", "Times (ms)", "Ratio", "Target"],
  ROWS.map(([work, against, target, commands, rounds]) => {
    const [ours = 0, theirs = 0] = race(commands, rounds);
    const verdict = ours / theirs > target ? " (missed)" : "";
    return [work, against, `${ours.toFixed(0)} / ${theirs.toFixed(0)}`, (ours / theirs).toFixed(2), target + verdict];
  }),
);

const [node, ...args] = everyRule;
const report = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const { stderr } = spawnSync(node, ["--import", report, ...args], { stdio: ["ignore", "ignore", "pipe"] });
console.log(`Peak memory with every rule: ${(Number(stderr) / 1000).toFixed(0)} MB (target 300)`);
