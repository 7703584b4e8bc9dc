import { posix, resolve } from "node:path";
import { changedSince, forkPoint, pathInGit, repositoryRoot } from "../platform/git.ts";
import type { Workspace } from "../platform/workspace.ts";
import { isFolder } from "../sources/disk.ts";
import { isHalf, type Pair, withoutExtension } from "../sources/pair.ts";
import { callersOf } from "./calls.ts";
import type { Target } from "./project.ts";

/** The pairs that changed since a revision, and what calls something that did. A changed config bears on all. */
export function pairsChangedSince(revision: string, targets: Map<Pair, Target>, workspace: Workspace) {
  const [first] = targets.values();
  const folder = first && isFolder(first.settings.folder) ? first.settings.folder : workspace.root;
  const { names, hasChanged } = changesSince(revision, folder, workspace);
  const isChanged = ([pair, { path, settings }]: [Pair, Target]) =>
    [pair.path, path, `${withoutExtension(path)}.py`, settings.configFile].some(hasChanged) ||
    (pair.named && !pair.python);
  const unchanged = new Set([...targets].filter((entry) => !isChanged(entry)).map(([pair]) => pair));
  const callers = new Set(callersOf(names, [...unchanged]));
  return [...targets.keys()].filter((pair) => !unchanged.has(pair) || callers.has(pair));
}

export interface Changes {
  /** Of the pairs that changed. */
  names: Set<string>;
  hasChanged(path: string | undefined): boolean;
}

/** In the repository that holds a folder. */
export function changesSince(revision: string, within: string, workspace: Workspace): Changes {
  const root = repositoryRoot(within);
  return changesOf(changedSince(root, forkPoint(root, revision)), root, workspace);
}

/** `files` are paths from the repository's root, as git gives them. */
export function changesOf(files: string[], root: string, workspace: Workspace): Changes {
  const changed = new Set(files.map((path) => path.normalize()));
  const names = new Set([...changed].filter(isHalf).map((path) => posix.basename(withoutExtension(path))));
  const hasChanged = (path: string | undefined) =>
    path !== undefined && changed.has(pathInGit(root, resolve(workspace.root, path)).normalize());
  return { names, hasChanged };
}
