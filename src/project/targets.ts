// The pairs that a `check` covers, each with its settings and the repository that its calls mean.
import { basename, dirname, join } from "node:path";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
import { findPairs } from "../sources/find.ts";
import type { Pair } from "../sources/pair.ts";
import type { Project, Target } from "./project.ts";

/** `ignored` counts the pairs that a config leaves out. */
export async function findTargets(references: string[], project: Project, context: SourceContext) {
  const { workspace } = context;
  const pairs = await findPairs(references, context);
  const folders = (references.length > 0 ? references : ["."]).filter((path) => isFolder(workspace.locate(path)));
  const checked = project.repositories.of("", basename(workspace.locate(folders[0] ?? ".")), () => pairs);
  const inGit = pairs.some(({ origin }) => origin === "git") && {
    root: (await import("../platform/git.ts")).repositoryRoot(workspace.root),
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
      local = {
        ...project.repositories.of(
          `${revision}:`,
          basename(inGit.root),
          () => inGit.search(revision, "", workspace).pairs,
        ),
        isRevision: true,
      };
    else if (pair.named && isOnDisk) local = project.repositories.around(settings);
    const target = { path, settings, local };
    if (!project.ignores(target)) targets.set(pair, target);
  }
  return { targets, ignored: pairs.length - targets.size };
}
