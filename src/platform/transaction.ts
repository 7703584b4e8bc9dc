// Changes many files, all or none. Nothing here waits: a folder that is in use throws a `BusyError`.
import { lstatSync, mkdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claim, discardDrafts, hasDrafts } from "./drafts.ts";
import { InputError } from "./errors.ts";
import { createLike, type FileContent, targetOf } from "./files.ts";
import { conclude, digestAt, digestOf, land, pathsOfStep, readJournals, type Step, writeJournals } from "./journal.ts";
import { THIS_PROCESS } from "./process-name.ts";

/** Null content deletes the file or, of a link, the link. A move is a deletion and a write with the old `mode`. */
export type FileChange = FileContent | { path: string; content: null };

/** `verify` runs when the folders are locked and all is ready to land. If it throws, nothing changes. */
export function commit(changes: FileChange[], verify: () => void): void {
  const places = changes.flatMap((change) => placeOf(change) ?? []);
  const folders = [...new Set(places.flatMap(({ folder, namedIn }) => [folder, namedIn]))].sort();
  withLocks(folders, () => {
    refuseTwoNames(places);
    const steps = places.flatMap((place, order) => draft(place, order, order === places.length - 1) ?? []);
    writeJournals(folders, steps, THIS_PROCESS);
    verify();
    try {
      for (const step of steps) land(step, THIS_PROCESS);
    } catch (error) {
      conclude(steps, THIS_PROCESS);
      throw error;
    }
  });
}

/** Ends what a killed writer left unfinished in a folder. */
export function recover(folder: string): void {
  if (hasDrafts(folder)) withLocks([realpathSync.native(folder)], () => {});
}

function withLocks(folders: string[], work: () => void): void {
  const held = new Set<string>();
  const ended = new Set<string>();
  const lock = (folder: string) => {
    if (held.has(folder)) return;
    held.add(folder);
    for (const writer of claim(folder)) {
      if (ended.has(writer)) continue;
      ended.add(writer);
      const left = readJournals(folder, writer);
      left.folders.forEach(lock);
      conclude(left.steps, writer);
      for (const other of left.folders) discardDrafts(other, writer);
      ended.delete(writer);
    }
  };
  try {
    folders.forEach(lock);
    work();
  } finally {
    for (const folder of held) discardDrafts(folder, THIS_PROCESS);
  }
}

interface Place {
  change: FileChange;
  folder: string;
  name: string;
  /** The folder of a link to the file, where its readers look for drafts. */
  namedIn: string;
}

function placeOf(change: FileChange): Place | undefined {
  const { path, content } = change;
  if (content === null && !statsOf(path)) return undefined;
  mkdirSync(dirname(path), { recursive: true });
  const namedIn = realpathSync.native(dirname(path));
  const file = content !== null && statsOf(path)?.isSymbolicLink() ? targetOf(path) : join(namedIn, basename(path));
  return { change, folder: dirname(file), name: basename(file), namedIn };
}

/** Through a link, or where capitals do not count, one change would undo the other. */
function refuseTwoNames(places: Place[]): void {
  const names = new Map<string, string>();
  for (const { change, folder, name } of places) {
    const path = join(folder, name);
    const key = `${path.normalize().toLowerCase()} ${statsOf(path)?.ino}`;
    if (names.has(key)) throw new InputError(`${change.path}: may be the same file as ${names.get(key)}. Rename one.`);
    names.set(key, change.path);
  }
}

/** Undefined if the file is already as wanted. The last step needs no way back, since with it all have landed. */
function draft({ change, folder, name }: Place, order: number, isLast: boolean): Step | undefined {
  const paths = pathsOfStep({ order, folder, name }, THIS_PROCESS);
  const existing = statsOf(paths.file);
  if (existing && !existing.isFile() && !existing.isSymbolicLink())
    throw new InputError(`${change.path}: is ${existing.isDirectory() ? "a folder" : "a device or pipe"}, not a file.`);
  if (change.content === null) return existing && { order, folder, name, before: digestAt(paths.file), after: null };

  const model = existing?.isFile() ? existing : undefined;
  const old = model && readFileSync(paths.file);
  const [before, after] = [old ? digestOf(old) : null, digestOf(change.content)];
  if (before === after && change.mode === undefined && change.modified === undefined) return undefined;
  createLike(model, { ...change, path: paths.new });
  if (old && !isLast) createLike(model, { path: paths.old, content: old, modified: model.mtimeMs / 1000 });
  return { order, folder, name, before, after };
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
