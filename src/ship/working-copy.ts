// The local side of a sync: the folder that stands for one repository of an instance, and what the caller chose in it.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { InputError } from "../platform/errors.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { InstanceContext } from "../sources/context.ts";
import { folderAbove, searchFolder } from "../sources/disk.ts";
import { findPairs } from "../sources/find.ts";
import { FUNCTIONS_FOLDER, repoPathOf } from "../sources/instance.ts";
import { loadPair } from "../sources/load.ts";
import { ARCHIVE, type Pair } from "../sources/pair.ts";
import { type PlaybookOrFunction, restTypeOf, withBothHalves } from "../sources/playbook-or-function.ts";
import { problemOf, type SyncProblem } from "./problem.ts";
import { SYNC_FILE } from "./sync-record.ts";

export interface LocalPair {
  path: string;
  item?: PlaybookOrFunction;
  /** Why it cannot be read. */
  problem?: SyncProblem;
}

export interface WorkingCopy {
  folder: string;
  /** By path in the repository. */
  locals: Map<string, LocalPair>;
  /** Whether the caller's choice takes in a path in the repository that has no file. */
  covers(repoPath: string): boolean;
  /** False for a revision or an archive, which has no history of syncs. */
  isOnDisk: boolean;
}

export function wholeFolder(folder: string, workspace: Workspace): WorkingCopy {
  const pairs = existsSync(workspace.locate(folder)) ? searchFolder(folder, workspace).pairs : [];
  return { folder, locals: localsOf(pairs, ({ stem }) => stem), covers: () => true, isOnDisk: true };
}

export async function chosenPaths(given: string[], context: InstanceContext): Promise<WorkingCopy> {
  const { workspace } = context;
  const paths = given.length > 0 ? given : ["."];
  // A folder may hold old exports too.
  const pairs = (await findPairs(paths, context)).filter(
    ({ origin, path }) => origin !== "archive" || paths.includes(path),
  );
  const starts = paths.map((path) => folderOf(path, workspace));
  if (!paths.every((path) => !ARCHIVE.test(path) && existsSync(workspace.locate(path)))) {
    const locals = localsOf(pairs, ({ stem }) => stem);
    return { folder: rootOf(starts.slice(0, 1), [], workspace), locals, covers: () => false, isOnDisk: false };
  }

  const folder = rootOf(starts, pairs, workspace);
  const below = (path: string) => relative(workspace.locate(folder), workspace.locate(path)).replaceAll(sep, "/");
  const locals = localsOf(pairs, ({ path, stem }) => posix.join(below(dirname(path)), posix.basename(stem)));
  const stray = [...locals.values()].find(({ path }) => below(path).startsWith("../"));
  if (stray) throw notTogether(stray.path, folder);
  const folders = paths.filter((path) => starts.includes(path)).map(below);
  const isRootOrAbove = (path: string) => path === "" || path.startsWith("..");
  return {
    folder,
    locals,
    isOnDisk: true,
    covers: (repoPath) => folders.some((one) => isRootOrAbove(one) || repoPath.startsWith(`${one}/`)),
  };
}

/** The folder that has a sync record or, if none has, the topmost that was named. */
function rootOf(starts: string[], pairs: Pair[], workspace: Workspace): string {
  const folders = new Set([...starts, ...pairs.map(({ path }) => dirname(path))]);
  const [recorded, ...others] = [...folders].flatMap((folder) => folderAbove(folder, SYNC_FILE, workspace) ?? []);
  if (recorded !== undefined) {
    const other = others.find((folder) => workspace.locate(folder) !== workspace.locate(recorded));
    if (other) throw notTogether(other, recorded);
    return recorded;
  }
  const roots = starts.map((start) =>
    basename(workspace.locate(start)) === FUNCTIONS_FOLDER ? join(start, "..") : start,
  );
  return roots.reduce((top, root) => (workspace.locate(root).length < workspace.locate(top).length ? root : top));
}

function notTogether(path: string, folder: string): InputError {
  return new InputError(`${path} is not synced together with ${folder}. Name one folder at a time.`);
}

/** The folder on disk that a reference is, or lies in. For `REV:path`, that of the path. */
export function folderOf(reference: string, workspace: Workspace): string {
  for (const path of [reference, reference.replace(/^[^:]*:/, "")]) {
    const found = workspace.allows(path) && statSync(workspace.locate(path), { throwIfNoEntry: false });
    if (found) return found.isDirectory() ? path : dirname(path);
  }
  return ".";
}

function localsOf(pairs: Pair[], stemOf: (pair: Pair) => string): Map<string, LocalPair> {
  const locals = new Map<string, LocalPair>();
  const add = (repoPath: string, local: LocalPair) => {
    const earlier = locals.get(repoPath)?.path;
    const message = `${earlier} and ${local.path} have the same name on an instance. Remove or rename one.`;
    locals.set(repoPath, earlier ? { path: local.path, problem: problemOf(new InputError(message)) } : local);
  };
  for (const pair of pairs) {
    // macOS may spell a name in another Unicode form than SOAR does.
    const stem = stemOf(pair).normalize();
    try {
      const loaded = loadPair(pair);
      if (!loaded) continue;
      const item = { ...withBothHalves(loaded), name: loaded.kind === "function" ? posix.basename(stem) : stem };
      add(repoPathOf(restTypeOf(item), item.name), { path: pair.path, item });
    } catch (error) {
      add(stem, { path: pair.path, problem: problemOf(error) });
    }
  }
  return locals;
}
