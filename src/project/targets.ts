// The pairs that a `check` covers, each with its settings and the repository that its calls mean.
import { realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { callOf } from "../analysis/callees.ts";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import { isHalf, type Pair, withoutExtension } from "../sources/pair.ts";
import type { Project, Target } from "./project.ts";

const gitHelpers = () => import("../platform/git.ts");

/** `ignored` counts the pairs that a config leaves out. */
export async function findTargets(references: string[], project: Project, context: SourceContext) {
  const { workspace } = context;
  const pairs = await findPairs(references, context);
  const folders = (references.length > 0 ? references : ["."]).filter((path) => isFolder(workspace.locate(path)));
  const checked = project.repositories.of("", basename(workspace.locate(folders[0] ?? ".")), () => pairs);
  const inGit = pairs.some(({ origin }) => origin === "git") && {
    root: (await gitHelpers()).repositoryRoot(workspace.root),
    search: (await import("../sources/revision.ts")).searchRevision,
  };

  const targets = new Map<Pair, Target>();
  for (const pair of pairs) {
    const shown = pair.json?.path ?? pair.path;
    const [, revision = "", inTree = ""] = /^([^:]*):(.*)$/s.exec(shown) ?? [];
    const isInGit = inGit && pair.origin === "git";
    const path = isInGit ? join(inGit.root, inTree) : shown;
    const isOnDisk = isInGit || pair.origin === "disk" || pair.origin === "archive";
    const settings = await project.settingsOf(isOnDisk ? dirname(isInGit ? path : pair.path) : ".");
    let local = isOnDisk ? checked : undefined;
    if (pair.named && isInGit)
      local = project.repositories.of(
        `${revision}:`,
        basename(inGit.root),
        () => inGit.search(revision, "", workspace).pairs,
      );
    else if (pair.named && isOnDisk) local = project.repositories.around(settings);
    const target = { path, settings, local };
    if (!project.ignores(target)) targets.set(pair, target);
  }
  return { targets, ignored: pairs.length - targets.size };
}

/** Loads only what changed since a revision, and what calls something that did. A changed config bears on all. */
export async function loaderSince(revision: string, targets: Map<Pair, Target>, { workspace }: SourceContext) {
  const { changedSince, forkPoint, repositoryRoot } = await gitHelpers();
  const [first] = targets.values();
  const root = repositoryRoot(first && isFolder(first.settings.folder) ? first.settings.folder : workspace.root);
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

  return (pair: Pair): Loaded | undefined => {
    const { path, settings } = targets.get(pair) as Target;
    const own = [pair.path, path, `${withoutExtension(path)}.py`, settings.configFile];
    if (own.some(hasChanged) || (pair.named && !pair.python)) return loadPair(pair);
    try {
      const loaded = loadPair(pair);
      const blocks = loaded?.kind === "playbook" ? Object.values(loaded.playbook.coa.data.nodes) : [];
      return blocks.some((block) => names.has(posix.basename(callOf(block)?.name.normalize() ?? "")))
        ? loaded
        : undefined;
    } catch {
      // It was as unreadable before the revision.
      return undefined;
    }
  };
}
