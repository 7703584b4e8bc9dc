// Measures `test --generate` on a seeded sample of the playbooks below a folder:
// npm run bench -- generate FOLDER [SIZE] [SAMPLE] [--details]. Samples with different numbers share no playbook.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Workspace } from "../src/platform/workspace.ts";
import { searchFolder } from "../src/sources/disk.ts";
import type { SuiteResult } from "../src/testing/run-suites.ts";
import { BEHAVIOUR_EDITS } from "./behaviour-edits.ts";
import { percent, printTable } from "./corpus-files.ts";
import { baseline, race, scratch, soarctl } from "./timing.ts";

const [folder = ".", size = "100", sample = "0", option] = process.argv.slice(2);
const details = (text: string) => option === "--details" && console.log(text);

/** The playbooks that have a graph, each Python once, in an order that their content decides. */
const byContent = new Map(
  searchFolder(folder, Workspace.unconfined(".")).pairs.flatMap(({ json, python }) => {
    const isModern = json && python && /"nodes"\s*:/.test(Buffer.from(json.read()).toString());
    return isModern ? [[hash("sha256", python.read()), { json: json.path, python: python.path }] as const] : [];
  }),
);
const chosen = [...byContent]
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .slice(Number(sample) * Number(size))
  .slice(0, Number(size));

function timed(...args: string[]): { playbooks: SuiteResult[]; ms: number } {
  const [node, ...rest] = soarctl(...args, "--json");
  const start = performance.now();
  const { stdout } = spawnSync(node, rest, {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return { ...JSON.parse(stdout), ms: performance.now() - start };
}

// Each playbook is copied alone, so its custom functions are mocked, as they are where a repository lacks them.
const [plain, edited] = [join(scratch, "plain"), join(scratch, "edited")];
for (const made of [plain, edited]) mkdirSync(made);
const originals = new Map(chosen.map(([id, files]) => [`p${id.slice(0, 8)}`, files]));
for (const [name, { json, python }] of originals) {
  copyFileSync(json, join(plain, `${name}.json`));
  copyFileSync(python, join(plain, `${name}.py`));
}
timed("run", join(plain, `${[...originals.keys()][0]}.json`));
const generated = timed("test", "--generate", plain);
const [baselineMs = 0] = race([baseline(plain)], 3);
const tested = timed("test", plain).playbooks;
for (const { name, message } of generated.playbooks) if (message) details(`${originals.get(name)?.python}: ${message}`);
for (const { name, coverage } of tested)
  if (coverage.blocks.missed.length > 0) details(`${originals.get(name)?.python}: missed ${coverage.blocks.missed}`);

const planted = new Map<string, { kind: string; line: string }>();
for (const { name } of tested) {
  const python = readFileSync(join(plain, `${name}.py`), "utf8");
  for (const [at, [kind, edit]] of Object.entries(BEHAVIOUR_EDITS).entries()) {
    const change = edit(python, Number.parseInt(name.slice(1), 16));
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
      chosen.length,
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
    [
      "Time against the baseline",
      `${Math.round(generated.ms)} ms, ${Math.round(baselineMs)} ms`,
      (generated.ms / baselineMs).toFixed(1),
    ],
  ],
);
