import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../src/platform/errors.ts";
import { Workspace } from "../src/platform/workspace.ts";
import type { Playbook } from "../src/playbook/schema.ts";
import { searchFolder } from "../src/sources/disk.ts";
import { type Loaded, loadPair } from "../src/sources/load.ts";

export interface CorpusPair {
  stem: string;
  json: string;
  python: string;
  playbook: Playbook;
}

export function stemsIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => join(folder, name.slice(0, -".json".length)));
}

export function* pairsIn(folder: string): Generator<CorpusPair> {
  for (const stem of stemsIn(folder)) {
    const json = readFileSync(`${stem}.json`, "utf8");
    yield { stem, json, python: readFileSync(`${stem}.py`, "utf8"), playbook: JSON.parse(json) };
  }
}

/** All that can be read in a folder, such as a repository. */
export function loadedIn(folder: string): Loaded[] {
  return searchFolder(folder, Workspace.unconfined(process.cwd())).pairs.flatMap((pair) => {
    try {
      return loadPair(pair) ?? [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(2)}%`;
}

/** Prints rows as a Markdown table, ready for the docs. */
export function printTable(heading: string[], rows: (string | number)[][]): void {
  console.log([heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

export function corpusFolder(): string {
  const [folder] = process.argv.slice(2);
  if (folder) return folder;
  console.error("Name the corpus folder, which holds sealed/, unsealed/, converted/ and saves/.");
  process.exit(2);
}
