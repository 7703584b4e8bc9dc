// What the commands are timed on: real saves, and a large graph dense with joins.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { ladder } from "../../test/support/graphs.ts";
import { corpusFolder, stemsIn } from "../corpus-files.ts";
import { sampleFolder, savedGraph } from "../timing.ts";

export interface Input {
  label: string;
  /** A playbook or a folder, and a later version of it. */
  before: string;
  after: string;
  isFolder: boolean;
}

export function sample(set: string, size: number): string {
  return sampleFolder(stemsIn(join(corpusFolder(), set)), size, `${set.replaceAll("/", "-")}-${size}`);
}

function saves(size: number): Input {
  const [before, after] = [sample("saves/changed/before", size), sample("saves/changed/after", size)];
  return { label: size.toLocaleString("en"), before, after, isFolder: true };
}

/** A ladder, and the same with every block moved and every lookup changed. */
function ladders(size: number): Input {
  const changed = ladder(size);
  for (const block of Object.values<{ x: number; data: { parameters?: object } }>(changed.coa.data.nodes)) {
    block.x += 20;
    if (block.data.parameters && "depth" in block.data.parameters) block.data.parameters.depth = "3";
  }
  const [before, after] = [savedGraph(`old-${size}`, ladder(size)), savedGraph(`new-${size}`, changed)];
  return { label: `${size.toLocaleString("en")} blocks`, before, after, isFolder: false };
}

export const [thousand, tenThousand] = [saves(1000), saves(10_000)];
export const [smallGraph, largeGraph] = [ladders(200), ladders(2000)];
export const one: Input = {
  label: "One",
  before: join(thousand.before, "playbook_500.json"),
  after: join(thousand.after, "playbook_500.json"),
  isFolder: false,
};

/** `thousand.before` with every twentieth playbook saved again, as on a busy branch. */
export function mostlyEqual(): string {
  const folder = sampleFolder(stemsIn(join(corpusFolder(), "saves/changed/before")), 1000, "mostly-equal");
  for (let at = 0; at < 1000; at += 20) {
    for (const name of [`playbook_${at}.json`, `playbook_${at}.py`])
      copyFileSync(join(thousand.after, name), join(folder, name));
  }
  return folder;
}
