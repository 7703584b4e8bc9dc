// Draws 100 findings of `check --run` to be labelled: npm run bench -- check-run FOLDER [SAMPLE]
// They come from a seeded third of the distinct playbooks and functions, so samples 0, 1 and 2 share none.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { relative } from "node:path";
import { RUN_RULES } from "../src/lint/run-rules.ts";
import { Workspace } from "../src/platform/workspace.ts";
import type { CheckBatch } from "../src/project/check.ts";
import { searchFolder } from "../src/sources/disk.ts";
import { printTable } from "./corpus-files.ts";
import { soarctl } from "./timing.ts";

const [folder = ".", sample = "0"] = process.argv.slice(2);
const [SAMPLES, SIZE] = [3, 100];

const byContent = new Map(
  searchFolder(folder, Workspace.unconfined(".")).pairs.flatMap(({ json, python }) =>
    json && python ? [[hash("sha256", python.read()), json.path] as const] : [],
  ),
);
const paths = [...byContent].flatMap(([id, path]) =>
  Number.parseInt(id.slice(0, 8), 16) % SAMPLES === Number(sample) ? path : [],
);
const [node, ...args] = soarctl("check", "--run", "--json", ...paths);
const { stdout } = spawnSync(node, args, {
  encoding: "utf8",
  maxBuffer: 2 ** 30,
  stdio: ["ignore", "pipe", "inherit"],
});
const { playbooks }: CheckBatch = JSON.parse(stdout);

const names = RUN_RULES.map(([{ name }]) => name);
const findings = playbooks
  .flatMap((entry) => ("findings" in entry ? entry.findings : []))
  .filter(({ rule }) => names.includes(rule))
  .map((finding) => ({ ...finding, file: relative(folder, finding.file) }));
const drawn = findings
  .filter(({ rule }) => rule !== "not-run")
  .map((finding) => ({ finding, id: hash("sha256", JSON.stringify([finding.file, finding.rule, finding.line])) }))
  .sort((a, b) => (a.id < b.id ? -1 : 1))
  .slice(0, SIZE)
  .map(({ finding }) => finding);

for (const finding of drawn) console.log(JSON.stringify(finding));
console.log(`\n${paths.length} playbooks and custom functions were checked.\n`);
printTable(
  ["Rule", "Findings", "Drawn"],
  names.map((name) => [name, ...[findings, drawn].map((some) => some.filter(({ rule }) => rule === name).length)]),
);
