// The prefix by which a playbook calls another in its own repository.
import { dirname, resolve } from "node:path";
import { callOf } from "../analysis/callees.ts";
import { isInside } from "../platform/workspace.ts";
import { blocksOf } from "../playbook/blocks.ts";
import type { LoadedPlaybook } from "../sources/load.ts";
import type { Project } from "./project.ts";

/** The config's name for the folder, or else the prefix of the playbook's calls that are found here, or else `local`. */
export async function ownRepositoryOf({ jsonPath, playbook }: LoadedPlaybook, project: Project) {
  const { settings, local } = await project.targetAt(jsonPath);
  const { config, root = dirname(jsonPath), folder } = settings;
  const library = project.repositories.libraryFor(jsonPath, settings, local);
  const configured = Object.entries(config?.repositories ?? {})
    .flatMap(([prefix, path]) => (path === null ? [] : { prefix, path: resolve(root, path) }))
    .filter(({ path }) => isInside(path, folder))
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ prefix }) => prefix);
  const blocks = blocksOf(playbook);
  const found = blocks.flatMap((block) => {
    const call = callOf(block);
    // Many teams keep copies of the community's functions, so those do not tell.
    const isTelling = call && (call.kind === "playbook" || call.repository !== "community");
    const isFound = isTelling && !Object.hasOwn(config?.repositories ?? {}, call.repository);
    return isFound && library(call.repository)?.find(call.kind, call.name) ? call.repository : [];
  });
  const name = configured[0] ?? found.find((prefix) => prefix !== "community") ?? found[0] ?? "local";
  const ids = blocks.flatMap(({ type, data }) =>
    type === "playbook" && data.playbookRepoName === name ? (data.playbookRepo ?? []) : [],
  );
  return { repository: name, repositoryId: ids[0] ?? (name === "local" || name === "community" ? undefined : null) };
}
