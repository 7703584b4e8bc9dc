// The speed of running, as ratios from one run: npm run bench -- run-speed CORPUS
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Runner } from "../src/run/runner.ts";
import { corpusFolder, printTable, stemsIn } from "./corpus-files.ts";
import { ONE_ARTIFACT, playbooksIn, programsIn } from "./running.ts";
import type { CommandLine } from "./timing.ts";

const PLAYBOOK = "fixtures/playbooks/Phishing_Triage.json";
const ANSWERED = {
  ...ONE_ARTIFACT,
  mocks: { score_links: { outputs: { verdict: ["malicious"] } }, ask_analyst: { answers: ["Yes"] } },
};

/** The work that is timed, each in a process of its own, so that starting counts. */
const WORK: Record<string, (runner: Runner, argument: string) => Promise<unknown>> = {
  async "--scenarios"(runner, number) {
    const program = await programsIn(".").at(PLAYBOOK);
    return Promise.all(Array.from({ length: Number(number) }, () => runner.run(program, ANSWERED).then(assertRan)));
  },
  async "--playbooks"(runner, folder) {
    const runs = [];
    for await (const program of playbooksIn(folder)) {
      if (!(program instanceof Error)) runs.push(runner.run(program, ONE_ARTIFACT).then(({ status }) => status));
      await runs.at(-50);
    }
    await Promise.all(runs);
    writeFileSync(
      join(folder, "peak.txt"),
      `${runs.length} playbooks took ${peakMegabytes()} MB in both processes together.`,
    );
  },
};

function assertRan({ status, message }: { status: string; message?: string }): void {
  if (status !== "success") throw new Error(message);
}

/** Linux alone tells a child's. */
function peakMegabytes(): number {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").trim().split(" ");
  const peaks = ["self", ...children].map(
    (id) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1],
  );
  return Math.round(peaks.reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1000);
}

const [, self = "", part = "", argument = ""] = process.argv;
const work = WORK[part];
if (work) {
  const runner = new Runner();
  await work(runner, argument).finally(() => runner.close());
} else {
  // Loading it makes a new home folder, and the timed processes must share this one's.
  const { BARE_NODE, baseline, race, sampleFolder, soarctl } = await import("./timing.ts");
  const own = (...args: string[]): CommandLine => [process.execPath, self, ...args];
  const run = soarctl("run", PLAYBOOK, "--scenario", JSON.stringify(ANSWERED));
  const [first] = race([run], 1);
  const [bare, warm] = race([BARE_NODE, run], 11);
  const [one, thousand] = race([own("--scenarios", "1"), own("--scenarios", "1000")], 3);
  const folder = sampleFolder(stemsIn(join(corpusFolder(), "sealed")), 1000);
  const [parsing, running] = race([baseline(folder), own("--playbooks", folder)], 1);
  const row = (name: string, time = 0, against: string, base = 0) => [
    name,
    `${Math.round(time)} ms`,
    `${(time / base).toFixed(1)} times ${against}`,
  ];
  printTable(
    ["Work", "Time", "Ratio"],
    [
      row("`run`, the first time", first, "`node -e 0`", bare),
      row("`run`", warm, "`node -e 0`", bare),
      row("1,000 scenarios of one playbook", thousand, "one", one),
      row("One scenario for each of 1,000 playbooks", running, "the baseline", parsing),
    ],
  );
  console.log(readFileSync(join(folder, "peak.txt"), "utf8"));
}
