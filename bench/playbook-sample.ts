// What the benches of generated scenarios share. Their arguments are FOLDER [SIZE] [SAMPLE] [--details].
// Samples with different numbers share no playbook.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../src/platform/workspace.ts";
import { searchFolder } from "../src/sources/disk.ts";
import type { SuiteResult } from "../src/testing/run-suites.ts";
import { scratch, soarctl } from "./timing.ts";

export const [folder = ".", size = "100", sample = "0", option] = process.argv.slice(2);
export const details = (text: string) => option === "--details" && console.log(text);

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

export function timed<Entry = SuiteResult>(...args: string[]): { playbooks: Entry[]; ms: number } {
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
export const [plain, edited] = [join(scratch, "plain"), join(scratch, "edited")];
for (const made of [plain, edited]) mkdirSync(made);
export const originals = new Map(chosen.map(([id, files]) => [`p${id.slice(0, 8)}`, files]));
for (const [name, { json, python }] of originals) {
  copyFileSync(json, join(plain, `${name}.json`));
  copyFileSync(python, join(plain, `${name}.py`));
}

export const seedOf = (name: string) => Number.parseInt(name.slice(1), 16);
