// What the commands are timed on: real saves, and a large graph dense with joins.
import { copyFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ladder } from "../../test/support/graphs.ts";
import { corpusFolder, pairsIn, stemsIn } from "../corpus-files.ts";
import { PYTHON_EDITS } from "../planted-edits.ts";
import { RESTYLES, resealed, restyled } from "../restyles.ts";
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

/** The last sealed save of each playbook. A corpus names its versions `NAME NUMBER`, oldest first. */
function newestStems(): string[] {
  const numberOf = (stem: string) => Number(/\d+$/.exec(stem)?.[0]);
  const stems = stemsIn(join(corpusFolder(), "sealed")).sort((a, b) => numberOf(a) - numberOf(b));
  return [...new Map(stems.map((stem) => [basename(stem).replace(/ \d+$/, ""), stem])).values()];
}

export const newest = (name = "newest") => sampleFolder(newestStems(), 1000, name);

/** `newest` as a repository of another editor might be: one playbook in twenty is restyled, and one is edited by hand. */
export function tenthUnlike(): string {
  const folder = newest("tenth-unlike");
  const [styles, edits] = [Object.values(RESTYLES), Object.values(PYTHON_EDITS)];
  for (const [at, { stem, playbook, python }] of [...pairsIn(folder)].entries()) {
    if (at % 20 === 0) {
      const text = restyled(playbook, python, ...styles);
      writeFileSync(`${stem}.py`, text);
      writeFileSync(`${stem}.json`, JSON.stringify(resealed(playbook, text), null, 4));
    } else if (at % 20 === 10) {
      const edited = edits.flatMap((edit) => edit(python) ?? []);
      writeFileSync(`${stem}.py`, edited[Math.floor(at / 20) % edited.length] ?? python);
    }
  }
  return folder;
}

function saves(size: number): Input {
  const [before, after] = [sample("saves/changed/before", size), sample("saves/changed/after", size)];
  return { label: size.toLocaleString("en"), before, after, isFolder: true };
}

/** A ladder, and the same with every block moved and every lookup changed. */
export function ladders(size: number): Input {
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
