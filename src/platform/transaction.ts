// Changes many files, all or none. Nothing here waits: a folder that is in use throws a `BusyError`.
import { lstatSync, mkdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import { claim, discardDrafts, needsRecovery } from "./drafts.ts";
import { InputError } from "./errors.ts";
import { createLike, type FileContent, targetOf } from "./files.ts";
import { conclude, digestAt, digestOf, land, pathsOfStep, readJournals, type Step, writeJournals } from "./journal.ts";
import { folded } from "./paths.ts";
import { thisProcess } from "./process-name.ts";
import { IS_WINDOWS, whyWindowsRefuses } from "./windows.ts";

/** Null content deletes the file or, of a link, the link. A move is a deletion and a write with the old `mode`. */
export type FileChange = FileContent | { path: string; content: null };

/** `verify` runs when the folders are locked and all is ready to land. If it throws, nothing changes. */
export function commit(changes: FileChange[], verify: () => void): void {
  const places = changes.flatMap((change) => placeOf(change) ?? []);
  const folders = [...new Set(places.flatMap(({ folder, namedIn }) => [folder, namedIn]))].sort();
  withLocks(folders, () => {
    refuseTwoNames(places);
    const steps = places.flatMap((place, order) => draft(place, order, order === places.length - 1) ?? []);
    writeJournals(folders, steps, thisProcess());
    verify();
    try {
      for (const step of steps) land(step, thisProcess());
    } catch (error) {
      conclude(steps, thisProcess());
      throw error;
    }
  });
}

/** Ends what a killed writer left unfinished in a folder. */
export function recover(folder: string): void {
  const real = realpathSync.native(folder);
  if (needsRecovery(real)) withLocks([real], () => {});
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
    for (const folder of held) discardDrafts(folder, thisProcess());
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
  const existing = statsOf(path);
  if (!existing && content === null) return undefined;
  if (!existing && IS_WINDOWS) assertWindowsTakes(path);
  if (!existing) mkdirSync(dirname(path), { recursive: true });
  const namedIn = realpathSync.native(dirname(path));
  if (content === null || !existing?.isSymbolicLink())
    return { change, folder: namedIn, name: basename(path), namedIn };
  const file = targetOf(join(namedIn, basename(path)));
  return { change, folder: dirname(file), name: basename(file), namedIn };
}

function assertWindowsTakes(path: string): void {
  const reason = path.slice(parse(path).root.length).split(sep).map(whyWindowsRefuses).find(Boolean);
  if (reason) throw new InputError(`${path}: cannot be written, since ${reason}. Use another name, or work in WSL.`);
}

/** Through a link, or where capitals do not count, one change would undo the other. */
function refuseTwoNames(places: Place[]): void {
  const names = new Map<string, string>();
  for (const { change, folder, name } of places) {
    const path = folder + sep + name;
    const key = folded(path);
    const other = names.get(key);
    if (other && statsOf(other)?.ino === statsOf(path)?.ino)
      throw new InputError(`${change.path}: may be the same file as ${other}. Rename one.`);
    names.set(key, path);
  }
}

/** Undefined if the file is already as wanted. The last step needs no way back, since with it all have landed. */
function draft({ change, folder, name }: Place, order: number, isLast: boolean): Step | undefined {
  const paths = pathsOfStep({ order, folder, name }, thisProcess());
  const existing = statsOf(paths.file);
  if (existing && !existing.isFile() && !existing.isSymbolicLink())
    throw new InputError(`${change.path}: is ${existing.isDirectory() ? "a folder" : "a device or pipe"}, not a file.`);
  if (change.content === null) return existing && { order, folder, name, before: digestAt(paths.file), after: null };

  const model = existing?.isFile() ? existing : undefined;
  const old = model && readFileSync(paths.file);
  const content = Buffer.from(change.content);
  const [before, after] = [old ? digestOf(old) : null, digestOf(content)];
  if (before === after && change.mode === undefined && change.modified === undefined) return undefined;
  createLike(model, { ...change, path: paths.new, content });
  if (old && !isLast) createLike(model, { path: paths.old, content: old, modified: model.mtimeMs / 1000 });
  return { order, folder, name, before, after };
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
