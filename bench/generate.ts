// Measures `test --generate` on a seeded sample of playbooks: npm run bench -- generate FOLDER [SIZE] [SAMPLE] [--details|--speed]
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { SuiteResult } from "../src/testing/run-suites.ts";
import { BEHAVIOUR_EDITS } from "./behaviour-edits.ts";
import { percent, printTable } from "./corpus-files.ts";
import { details, edited, option, originals, plain, seedOf, timed } from "./playbook-sample.ts";
import { baseline, race } from "./timing.ts";

timed("run", join(plain, `${[...originals.keys()][0]}.json`));
const generated = timed("test", "--generate", plain);
const [baselineMs = 0] = race([baseline(plain)], 3);
console.log(
  `Generating took ${(generated.ms / baselineMs).toFixed(1)} times the baseline of ${Math.round(baselineMs)} ms.`,
);
if (option === "--speed") process.exit();
const tested = timed("test", plain).playbooks;
for (const { name, message } of generated.playbooks) if (message) details(`${originals.get(name)?.python}: ${message}`);
for (const { name, coverage } of tested)
  if (coverage.blocks.missed.length > 0) details(`${originals.get(name)?.python}: missed ${coverage.blocks.missed}`);

const planted = new Map<string, { kind: string; line: string }>();
for (const { name } of tested) {
  const python = readFileSync(join(plain, `${name}.py`), "utf8");
  for (const [at, [kind, edit]] of Object.entries(BEHAVIOUR_EDITS).entries()) {
    const change = edit(python, seedOf(name));
    if (!change) continue;
    const copy = join(edited, `${name}_${at}`);
    planted.set(basename(copy), { kind, line: `${originals.get(name)?.python}:${change.line}` });
    writeFileSync(`${copy}.py`, change.python);
    copyFileSync(join(plain, `${name}.json`), `${copy}.json`);
    const tests = readFileSync(join(plain, `${name}.test.yaml`), "utf8");
    writeFileSync(`${copy}.test.yaml`, tests.replace(/^playbook: .*/m, `playbook: ${basename(copy)}.json`));
  }
}
const results = timed("test", edited).playbooks.map(({ name, status }) => ({
  ...planted.get(name),
  isCaught: status !== "pass",
}));
for (const { kind, line, isCaught } of results) if (!isCaught) details(`not caught: ${kind}: ${line}`);

const sum = (of: (suite: SuiteResult) => number) => tested.reduce((total, suite) => total + of(suite), 0);
const share = (name: string, part: number, whole: number) => [name, `${part} of ${whole}`, percent(part, whole)];
const reach = (kind: "blocks" | "branches") =>
  share(
    `Reachable ${kind} reached`,
    sum(({ coverage }) => coverage[kind].covered),
    sum(({ coverage }) => coverage[kind].total),
  );
const caught = (name: string, some: typeof results) =>
  share(name, some.filter(({ isCaught }) => isCaught).length, some.length);
printTable(
  ["Measure", "Count", "Result"],
  [
    share(
      "Playbooks whose tests pass",
      sum(({ status }) => Number(status === "pass")),
      originals.size,
    ),
    reach("blocks"),
    reach("branches"),
    caught("Planted edits caught", results),
    ...Object.keys(BEHAVIOUR_EDITS).map((kind) =>
      caught(
        `- ${kind}`,
        results.filter((one) => one.kind === kind),
      ),
    ),
    [
      "Tests for each playbook",
      sum(({ tests }) => tests.length),
      (sum(({ tests }) => tests.length) / tested.length).toFixed(1),
    ],
  ],
);
