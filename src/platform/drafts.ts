// A writer keeps its work in a hidden folder beside the files that it changes, in files whose names start with its own.
// They are also its lock: it may go ahead only if, once it has a file there, it sees none of another living writer.
import { lstatSync, mkdirSync, readdirSync, rmdirSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { errorCode, InputError } from "./errors.ts";
import { DRAFT_FOLDER } from "./files.ts";
import { hasDied, isOnThisMachine, thisProcess } from "./process-name.ts";
import { BusyError } from "./redo.ts";
import { onceFree } from "./windows.ts";

/** How long a writer may be idle before it is taken for dead. Here, that means that its number has a new owner. */
const IDLE_MS = { here: 600_000, elsewhere: 10_000 };
const STICKY = 0o1000;

let openBatches = 0;
/** Folders whose empty folder of drafts is kept for the next write. */
const spares = new Set<string>();

/** Removing a folder costs more than the rest of a write, so many writes in a row do it once, at their end. */
export async function asBatch<Result>(writes: () => Promise<Result>): Promise<Result> {
  openBatches += 1;
  try {
    return await writes();
  } finally {
    openBatches -= 1;
    for (const folder of spares) removeIfEmpty(folder);
    spares.clear();
  }
}

function draftsIn(folder: string, name?: string): string {
  return folder + sep + DRAFT_FOLDER + (name ? sep + name : "");
}

export function draftPath(folder: string, writer: string, suffix: string): string {
  return draftsIn(folder, `${writer}.${suffix}`);
}

/** Drafts can replace the files beside them, so in a folder such as /tmp only one's own count. */
export function hasDrafts(folder: string): boolean {
  const drafts = lstatSync(draftsIn(folder), { throwIfNoEntry: false });
  return !!drafts?.isDirectory() && (drafts.uid === process.getuid?.() || !(statSync(folder).mode & STICKY));
}

/** Takes a folder's lock, and gives the writers that died there. Call `discardDrafts` even if this throws. */
export function claim(folder: string): string[] {
  const drafts = draftsIn(folder);
  if (!hasDrafts(folder) && !succeeds(() => mkdirSync(drafts), "EEXIST")) {
    if (lstatSync(drafts, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new InputError(`${drafts}: is in the way of soarctl's drafts. Remove it.`);
    throw new BusyError(drafts);
  }
  // The folder may have gone, or be another user's for the moment.
  if (!succeeds(() => writeFileSync(draftPath(folder, thisProcess(), "journal"), ""), "ENOENT", "EACCES"))
    throw new BusyError(drafts);
  return deadWriters(folder);
}

/** The journal goes first, since it would misread the absence of the others. */
export function discardDrafts(folder: string, writer: string): void {
  if (!hasDrafts(folder)) return;
  succeeds(() => unlinkSync(draftPath(folder, writer, "journal")), "ENOENT");
  for (const name of namesIn(folder))
    if (writerOf(name) === writer) succeeds(() => unlinkSync(draftsIn(folder, name)), "ENOENT");
  if (openBatches > 0) spares.add(folder);
  else removeIfEmpty(folder);
}

/** Whether a writer died here. It takes no lock, so readers do not get in the way of a living one. */
export function needsRecovery(folder: string): boolean {
  if (!hasDrafts(folder)) return false;
  if (deadWriters(folder).length > 0) return true;
  if (!spares.has(folder)) removeIfEmpty(folder);
  return false;
}

function removeIfEmpty(folder: string): void {
  const notOurs = ["EACCES", "EPERM", "EROFS", "EBUSY"];
  succeeds(() => rmdirSync(draftsIn(folder)), "ENOENT", "ENOTEMPTY", "EEXIST", ...notOurs);
}

function deadWriters(folder: string): string[] {
  const drafts = draftsIn(folder);
  const others = [...new Set(namesIn(folder).map(writerOf))].filter((writer) => writer && writer !== thisProcess());
  const isDead = (writer: string) => hasDied(writer) || isIdle(folder, writer);
  if (!others.every(isDead)) throw new BusyError(drafts);
  return others;
}

function isIdle(folder: string, writer: string): boolean {
  const changed = namesIn(folder)
    .filter((name) => writerOf(name) === writer)
    .map((name) => lstatSync(draftsIn(folder, name), { throwIfNoEntry: false })?.ctimeMs ?? Date.now());
  const limit = isOnThisMachine(writer) ? IDLE_MS.here : IDLE_MS.elsewhere;
  return changed.length > 0 && changed.every((time) => Date.now() - time > limit);
}

function writerOf(name: string): string {
  return /^(\w+-\d+-\d+)\./.exec(name)?.[1] ?? "";
}

function namesIn(folder: string): string[] {
  let names: string[] = [];
  succeeds(() => {
    names = readdirSync(draftsIn(folder));
  }, "ENOENT");
  return names;
}

/** Other writers make and remove the folder at any moment, so some failures are ordinary. */
function succeeds(step: () => void, ...ordinary: string[]): boolean {
  return onceFree(() => {
    try {
      step();
      return true;
    } catch (error) {
      if (ordinary.includes(errorCode(error) ?? "")) return false;
      throw error;
    }
  });
}
