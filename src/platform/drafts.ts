// A writer keeps its work in a hidden folder beside the files that it changes, in files whose names start with its own.
// They are also its lock: it may go ahead only if, once it has a file there, it sees none of another living writer.
import { lstatSync, mkdirSync, readdirSync, rmdirSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, InputError } from "./errors.ts";
import { DRAFT_FOLDER } from "./files.ts";
import { hasDied, isOnThisMachine, THIS_PROCESS } from "./process-name.ts";
import { BusyError } from "./redo.ts";

/** How long a writer may be idle before it is taken for dead. Here, that means that its number has a new owner. */
const IDLE_MS = { here: 600_000, elsewhere: 10_000 };
const STICKY = 0o1000;

export function draftPath(folder: string, writer: string, suffix: string): string {
  return join(folder, DRAFT_FOLDER, `${writer}.${suffix}`);
}

/** Drafts can replace the files beside them, so in a folder such as /tmp only one's own count. */
export function hasDrafts(folder: string): boolean {
  const drafts = lstatSync(join(folder, DRAFT_FOLDER), { throwIfNoEntry: false });
  return !!drafts?.isDirectory() && (drafts.uid === process.getuid?.() || !(statSync(folder).mode & STICKY));
}

/** Takes a folder's lock, and gives the writers that died there. Call `discardDrafts` even if this throws. */
export function claim(folder: string): string[] {
  const drafts = join(folder, DRAFT_FOLDER);
  if (!succeeds(() => mkdirSync(drafts), "EEXIST")) {
    if (lstatSync(drafts, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new InputError(`${drafts}: is in the way of soarctl's drafts. Remove it.`);
    if (!hasDrafts(folder)) throw new BusyError(drafts);
    deadWriters(folder);
  }
  if (!succeeds(() => writeFileSync(draftPath(folder, THIS_PROCESS, "journal"), ""), "ENOENT"))
    throw new BusyError(drafts);
  return deadWriters(folder);
}

/** The journal goes first, since it would misread the absence of the others. */
export function discardDrafts(folder: string, writer: string): void {
  if (!hasDrafts(folder)) return;
  succeeds(() => unlinkSync(draftPath(folder, writer, "journal")), "ENOENT");
  for (const name of namesIn(folder))
    if (writerOf(name) === writer) succeeds(() => unlinkSync(join(folder, DRAFT_FOLDER, name)), "ENOENT");
  succeeds(() => rmdirSync(join(folder, DRAFT_FOLDER)), "ENOENT", "ENOTEMPTY", "EEXIST");
}

function deadWriters(folder: string): string[] {
  const drafts = join(folder, DRAFT_FOLDER);
  const others = [...new Set(namesIn(folder).map(writerOf))].filter((writer) => writer && writer !== THIS_PROCESS);
  const isDead = (writer: string) => hasDied(writer) || isIdle(folder, writer);
  if (!others.every(isDead)) throw new BusyError(drafts);
  return others;
}

function isIdle(folder: string, writer: string): boolean {
  const changed = namesIn(folder)
    .filter((name) => writerOf(name) === writer)
    .map((name) => lstatSync(join(folder, DRAFT_FOLDER, name), { throwIfNoEntry: false })?.ctimeMs ?? Date.now());
  const limit = isOnThisMachine(writer) ? IDLE_MS.here : IDLE_MS.elsewhere;
  return changed.length > 0 && changed.every((time) => Date.now() - time > limit);
}

function writerOf(name: string): string {
  return /^(\w+-\d+-\d+)\./.exec(name)?.[1] ?? "";
}

function namesIn(folder: string): string[] {
  let names: string[] = [];
  succeeds(() => {
    names = readdirSync(join(folder, DRAFT_FOLDER));
  }, "ENOENT");
  return names;
}

/** Other writers make and remove the folder at any moment, so some failures are ordinary. */
function succeeds(step: () => void, ...ordinary: string[]): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (ordinary.includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}
