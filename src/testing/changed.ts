// The tests that a change can bear on.
import { dirname, posix } from "node:path";
import { stagedFiles } from "../platform/git.ts";
import type { Workspace } from "../platform/workspace.ts";
import { callersOf } from "../project/calls.ts";
import { type Changes, changesOf, changesSince } from "../project/changed-since.ts";
import { Project } from "../project/project.ts";
import { GitRepository } from "../sources/changed.ts";
import { searchFolder } from "../sources/disk.ts";
import { isHalf, type Pair, withoutExtension } from "../sources/pair.ts";
import { findSuites, homeOf, pairKey, type Suite } from "./select.ts";

export function suitesChangedSince(revision: string, suites: Suite[], workspace: Workspace): Promise<Suite[]> {
  const home = homeOf(suites[0]?.path ?? ".", workspace);
  return suitesAffectedBy(changesSince(revision, workspace.locate(home), workspace), suites, home, workspace);
}

/** Those that the staged files can bear on, and any others that a hook is handed. */
export async function testFilesForCommit(named: string[], workspace: Workspace): Promise<string[]> {
  const repository = new GitRepository(workspace);
  const { root } = repository;
  const files = [...stagedFiles(root), ...named.map((path) => repository.fromRoot(path))];
  if (!files.some((path) => isHalf(path) || /\.ya?ml$/i.test(path))) return [];
  const home = homeOf(".", workspace);
  const suites = await suitesAffectedBy(
    changesOf(files, root, workspace),
    findSuites([home], workspace),
    home,
    workspace,
  );
  return suites.flatMap((suite) => suite.files);
}

/** Those whose file, playbook or config changed, or anything in `home` that the playbook calls, at any depth. */
async function suitesAffectedBy(
  { names, hasChanged }: Changes,
  suites: Suite[],
  home: string,
  workspace: Workspace,
): Promise<Suite[]> {
  const pairs = names.size > 0 ? searchFolder(home, workspace).pairs : [];
  const callers = new Set(callersAtAnyDepth(names, pairs).map(({ path }) => pairKey(path, workspace)));
  const project = new Project(workspace);
  const changed: Suite[] = [];
  for (const suite of suites) {
    const { path, files, failures } = suite;
    const stem = withoutExtension(path);
    const { configFile } = await project.settingsOf(dirname(path));
    const isChanged = [...files, path, `${stem}.json`, `${stem}.py`, configFile].some(hasChanged);
    // A file that cannot be read may have lost its playbook to this very change.
    if (isChanged || failures.length > 0 || callers.has(pairKey(path, workspace))) changed.push(suite);
  }
  return changed;
}

function callersAtAnyDepth(names: Set<string>, pairs: Pair[]): Pair[] {
  const direct = new Set(callersOf(names, pairs));
  if (direct.size === 0) return [];
  const theirNames = new Set([...direct].map(({ stem }) => posix.basename(stem).normalize()));
  const others = pairs.filter((pair) => !direct.has(pair));
  return [...direct, ...callersAtAnyDepth(theirNames, others)];
}
