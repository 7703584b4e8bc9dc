// What a transaction is about to do, written down before its first step, and how to end one that stopped halfway.
import { hash } from "node:crypto";
import { lstatSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, relative, resolve, sep } from "node:path";
import { draftPath, hasDrafts } from "./drafts.ts";
import { moveFile } from "./files.ts";
import { isObject } from "./json.ts";
import { onceFree } from "./windows.ts";

/** The change of one file. Its drafts are the `new` content until that lands, and the `old` one. */
export interface Step {
  order: number;
  folder: string;
  name: string;
  /** Digests of the content; null where there is no file. */
  before: string | null;
  after: string | null;
}

export function digestOf(content: string | Uint8Array): string {
  return hash("sha1", content);
}

export function digestAt(path: string): string | null {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return !found ? null : found.isFile() ? digestOf(readFileSync(path)) : "no plain file";
}

export function pathsOfStep({ order, folder, name }: Omit<Step, "before" | "after">, writer: string) {
  const draft = (age: string) => draftPath(folder, writer, `${order}.${age}`);
  return { file: folder + sep + name, new: draft("new"), old: draft("old") };
}

/** Each folder lists its own steps. The first also names all the others, and they name the first. */
export function writeJournals(folders: string[], steps: Step[], writer: string): void {
  const own = new Map(folders.map((folder): [string, Omit<Step, "folder">[]] => [folder, []]));
  for (const { folder, ...step } of steps) own.get(folder)?.push(step);
  for (const [at, folder] of folders.entries()) {
    const others = (at === 0 ? folders.slice(1) : folders.slice(0, 1)).map((other) => relative(folder, other));
    const text = JSON.stringify({ version: 1, folders: others, steps: own.get(folder) });
    writeFileSync(draftPath(folder, writer, "journal"), text, { flag: "r+" });
  }
}

/** All that a writer left, found from any one of its folders. */
export function readJournals(start: string, writer: string): { folders: string[]; steps: Step[] } {
  const folders = new Set([start]);
  const steps: Step[] = [];
  for (const folder of folders) {
    const journal = journalIn(folder, writer);
    for (const other of journal.folders) if (hasDrafts(resolve(folder, other))) folders.add(resolve(folder, other));
    for (const step of journal.steps) steps.push({ ...step, folder });
  }
  return { folders: [...folders], steps: steps.sort((a, b) => a.order - b.order) };
}

/** A journal that is cut short was never acted on. One could also come with a clone, so it reaches only its own folder. */
function journalIn(folder: string, writer: string): { folders: string[]; steps: Step[] } {
  const path = draftPath(folder, writer, "journal");
  const isStep = (step: unknown) =>
    isObject(step) &&
    Number.isInteger(step.order) &&
    typeof step.name === "string" &&
    step.name === basename(step.name) &&
    !/^(\.git|git~1)?[. ]*(:|$)/i.test(step.name);
  try {
    const { folders, steps } = JSON.parse(lstatSync(path).isFile() ? readFileSync(path, "utf8") : "");
    return { folders: folders.map(String), steps: steps.filter(isStep) };
  } catch (error) {
    const isUnusable = error instanceof SyntaxError || error instanceof TypeError || !isThere(path);
    if (isUnusable) return { folders: [], steps: [] };
    throw error;
  }
}

export function land(step: Step, writer: string): void {
  const paths = pathsOfStep(step, writer);
  if (step.after === null) moveFile(paths.file, paths.old);
  else moveFile(paths.new, paths.file);
}

/**
 * Undoes a transaction that did not reach its last step. If somebody has since built on a file that had landed, and on
 * no other, it is finished instead. Either way, a file that holds neither its old nor its new content is left alone.
 */
export function conclude(steps: Step[], writer: string): void {
  const states = steps.map((step) => {
    const paths = pathsOfStep(step, writer);
    const hasLanded = step.after === null ? isThere(paths.old) : !isThere(paths.new);
    return { step, paths, hasLanded, now: digestAt(paths.file) };
  });
  const [landed, waiting] = [states.filter((state) => state.hasLanded), states.filter((state) => !state.hasLanded)];
  if (waiting.length === 0) return;
  const isBuiltOn = landed.some(({ step, now }) => now !== step.before && now !== step.after);
  if (isBuiltOn && waiting.every(({ step, now }) => now === step.before)) {
    for (const { step } of waiting) land(step, writer);
    return;
  }
  for (const { step, paths, now } of landed.reverse()) {
    if (now !== step.after) continue;
    if (step.before === null) onceFree(() => unlinkSync(paths.file));
    else if (digestAt(paths.old) === step.before) moveFile(paths.old, paths.file);
  }
}

function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
