import { realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { changedSince, forkPoint, repositoryRoot } from "../platform/git.ts";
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

/** In the repository that holds a folder: the names of the pairs that changed, and a test for any file. */
export function changesSince(revision: string, within: string, workspace: Workspace) {
  const root = repositoryRoot(within);
  const changed = new Set(changedSince(root, forkPoint(root, revision)).map((path) => path.normalize()));
  const names = new Set([...changed].filter(isHalf).map((path) => posix.basename(withoutExtension(path))));
  const hasChanged = (path: string | undefined) => {
    if (path === undefined) return false;
    const absolute = resolve(workspace.root, path);
    const folder = isFolder(dirname(absolute)) ? realpathSync.native(dirname(absolute)) : dirname(absolute);
    return changed.has(
      relative(root, join(folder, basename(absolute)))
        .replaceAll(sep, "/")
        .normalize(),
    );
  };
  return { names, hasChanged };
}
