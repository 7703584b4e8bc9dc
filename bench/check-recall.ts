// How many planted faults draw a new error or warning, drift aside: npm run bench -- check-recall CORPUS
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../src/compile/compile.ts";
import type { Finding } from "../src/lint/rule.ts";
import { corpusFolder, pairsIn, percent, printTable } from "./corpus-files.ts";
import { PLANTERS, type Stored } from "./faults.ts";
import { scratch, soarctl } from "./timing.ts";

const PER_KIND = 100;

let seed = 1;
function pick<Item>(items: Item[]): Item | undefined {
  seed = (seed * 48271) % 2147483647;
  return items[seed % items.length];
}

/** Each playbook's errors and warnings, as text that does not depend on lines. */
function check(folder: string): Map<string, string[]> {
  const [program, ...args] = soarctl("check", folder, "--json");
  const { playbooks } = JSON.parse(spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30 }).stdout);
  const counts = ({ rule, severity }: Finding) => severity !== "notice" && !/^(drift|rule-failed)/.test(rule);
  const textOf = ({ rule, block, message }: Finding) => `${rule} ${block} ${message.split("; ")[0]}`;
  return new Map(playbooks.map(({ name, findings = [] }: Stored) => [name, findings.filter(counts).map(textOf)]));
}

const [before, after] = ["before", "after"].map((name) => join(scratch, name));
const save = (folder: string, name: string, playbook: Stored) => {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(playbook));
  writeFileSync(join(folder, `${name}.py`), compile(playbook).python);
};

const corpus = [...pairsIn(join(corpusFolder(), "sealed"))].filter(({ playbook }) => !playbook.coa.data.customCode);
const planted: { kind: string; name: string; stem: string }[] = [];
for (const [kind, plant] of Object.entries(PLANTERS)) {
  const untried = new Set(corpus);
  for (let total = 0; total < PER_KIND && untried.size > 0; ) {
    const pair = pick([...untried]);
    untried.delete(pair);
    const playbook = JSON.parse(pair.json);
    if (!plant(playbook, pick)) continue;
    const name = `planted_${planted.length}`;
    save(before, name, pair.playbook);
    save(after, name, playbook);
    planted.push({ kind, name, stem: pair.stem });
    total += 1;
  }
}

const [old, current] = [check(before), check(after)];
const missed = planted.filter(({ name }) => current.get(name)?.every((finding) => old.get(name)?.includes(finding)));
const rowOf = (label: string, isOwn: (fault: { kind: string }) => boolean) => {
  const [total, misses] = [planted.filter(isOwn).length, missed.filter(isOwn).length];
  return [label, total, total - misses, percent(total - misses, total)];
};
printTable(
  ["Fault", "Planted", "Found", "Share"],
  [...Object.keys(PLANTERS).map((label) => rowOf(label, ({ kind }) => kind === label)), rowOf("All", () => true)],
);
for (const { kind, stem } of missed) console.error(`missed: ${kind} in ${stem}`);
