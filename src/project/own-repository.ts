// The prefix by which a playbook calls another in its own repository.
import { basename, posix, relative, resolve } from "node:path";
import { InputError } from "../platform/errors.ts";
import { isInside, type Workspace } from "../platform/workspace.ts";
import { blocksOf } from "../playbook/blocks.ts";
import { searchFolder } from "../sources/disk.ts";
import { type LoadedPlaybook, loadPair } from "../sources/load.ts";
import { callsFrom } from "./calls.ts";
import { ownNames } from "./init/own-names.ts";
import type { Project } from "./project.ts";

/** The config's name for the folder, or else the one that `init` would give it. `repositoryId` is null if it is not known. */
export async function ownRepositoryOf(loaded: LoadedPlaybook, project: Project, workspace: Workspace) {
  const { config, folder, root = folder } = (await project.targetAt(loaded.jsonPath)).settings;
  const configured = Object.entries(config?.repositories ?? {})
    .flatMap(([prefix, path]) => (path === null ? [] : { prefix, path: resolve(root, path) }))
    .filter(({ path }) => isInside(path, folder))
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ prefix }) => prefix);
  const names = configured.length > 0 ? configured : namesByCalls(root, workspace);
  const used = callsFrom(loaded).map(({ repository }) => repository);
  const repository = names.find((name) => used.includes(name)) ?? names[0] ?? "local";
  const [id] = blocksOf(loaded.playbook).flatMap(({ type, data }) =>
    type === "playbook" && data.playbookRepoName === repository ? (data.playbookRepo ?? []) : [],
  );
  if (repository === "local" || repository === "community") return { repository, repositoryId: id };
  // A new instance gives 1 and 2 to those two, so for any other they are left over.
  return { repository, repositoryId: Number(id) > 2 ? id : null };
}

function namesByCalls(root: string, workspace: Workspace): string[] {
  const { pairs } = searchFolder(relative(workspace.root, root) || ".", workspace);
  const calls = pairs.flatMap((pair) => {
    try {
      const loaded = loadPair(pair);
      return loaded ? callsFrom(loaded) : [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return ownNames(calls, new Set(pairs.map(({ stem }) => posix.basename(stem).normalize())), [basename(root)]);
}
