// Brings an instance's playbooks into a folder, and never overwrites a local change unless forced.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { didYouMean } from "../platform/text.ts";
import { IS_WINDOWS, whyWindowsRefuses } from "../platform/windows.ts";
import { Workspace } from "../platform/workspace.ts";
import { type PairPaths, pathsOf, savePair } from "../project/write.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import { diskFile } from "../sources/disk.ts";
import { FUNCTIONS_FOLDER, repoPathOf } from "../sources/instance.ts";
import { isIgnored } from "../sources/pair.ts";
import { fingerprintOf, type InstanceCopy } from "../sources/playbook-or-function.ts";
import { compareAll } from "./compare-filled.ts";
import { idsUsedBy, mapped, toSource, withIds } from "./mapping.ts";
import { problemOf } from "./problem.ts";
import { mergeAdvice, stateText } from "./state-text.ts";
import {
  type Comparison,
  errorEntry,
  recordAgreement,
  refusedEntry,
  remotesOf,
  type Sync,
  type SyncEntry,
  syncEntry,
} from "./sync.ts";

interface PullOptions {
  names: string[];
  force?: boolean;
}

export async function pull(sync: Sync, options: PullOptions, context: InstanceContext): Promise<SyncEntry[]> {
  const remotes = await remotesOf(sync);
  const repoPaths =
    options.names.length > 0
      ? options.names.map((name) => repoPathNamed(name, [...remotes.keys()], sync))
      : [...remotes.keys()];
  const comparisons = await compareAll(sync, repoPaths, remotes, context);
  const sourceIds = new Map([...sync.ids, ...idsUsedBy([...sync.copy.locals.values()].map(({ item }) => item))]);
  const entries = comparisons.map((comparison) => {
    try {
      return pullOne(comparison, { ...sync, sourceIds }, options, context);
    } catch (error) {
      return errorEntry(comparison, problemOf(error));
    }
  });
  await sync.record.save(String(sync.repository.name));
  return entries;
}

function repoPathNamed(given: string, repoPaths: string[], { repository }: Sync): string {
  const name = given.normalize().replace(/^soar:/, "");
  const withoutPrefix = name.startsWith(`${repository.name}/`) ? name.slice(name.indexOf("/") + 1) : name;
  const repoPath = [name, withoutPrefix, repoPathOf("custom_function", withoutPrefix)].find((candidate) =>
    repoPaths.includes(candidate),
  );
  if (repoPath) return repoPath;
  throw new InputError(
    `The repository ${repository.name} has nothing named "${given}".${didYouMean(withoutPrefix, repoPaths) || hint` Choose the repository with --repo, and the folder with --out.`}`,
  );
}

function pullOne(
  comparison: Comparison,
  { sourceIds, ...sync }: Sync & { sourceIds: Map<string, number> },
  { names, force }: PullOptions,
  { workspace }: InstanceContext,
): SyncEntry {
  const { state, problem, local, filled } = comparison;
  if (problem && !(force && comparison.onInstance)) return errorEntry(comparison, problem);
  // Only what the instance lists is pulled.
  const onInstance = comparison.onInstance as InstanceCopy;
  if (state === "same" && !filled) {
    recordAgreement(sync, comparison);
    return syncEntry(comparison, "unchanged");
  }
  const isRestored = state === "deleted" && names.length > 0;
  // What is the same here only once it is filled takes the filled blocks.
  const isWanted = state === "same" || state === "behind" || state === "remote-only" || isRestored;
  if (!isWanted && !force) {
    if (state === "ahead" || state === "deleted")
      return syncEntry(comparison, "kept", { message: stateText(comparison) });
    const message = hint`${stateText(comparison)}; ${mergeAdvice(comparison, sync)}, or take the instance's with --force`;
    return refusedEntry(comparison, message);
  }

  const target = local ?? newPaths(comparison.repoPath, onInstance, sync.copy.folder, workspace);
  const mappedBack = mapped(onInstance, toSource(sync.mapping, onInstance.pair.path));
  const incoming = mappedBack === onInstance ? onInstance : withIds(mappedBack, sourceIds);
  const seen = { [target.jsonPath]: local?.json, [target.pythonPath]: local?.python };
  const present = Object.keys(seen)
    .filter((path) => existsSync(workspace.locate(path)))
    .map((path) => ({ path, bytes: diskFile(path, workspace).read() }));
  // Such a file is not a playbook, was edited while the exports came, or has this name in other capitals.
  const unseen = present.find(({ path, bytes }) => new TextDecoder().decode(bytes) !== seen[path]);
  if (unseen && !force) {
    const message = hint`${unseen.path} holds something else; move it away, or replace it with --force`;
    return refusedEntry(comparison, message);
  }
  const losesNothing = present.length === 0 || (comparison.isKeptThere && !unseen);
  const saved = losesNothing
    ? undefined
    : sync.record.keep(present.map(({ path, bytes }) => ({ path, content: bytes })));
  savePair(target, incoming, workspace);
  const from = comparison.base ?? (comparison.outgoing && { fingerprint: fingerprintOf(comparison.outgoing) });
  const taken = from && { from, to: { id: onInstance.id, fingerprint: fingerprintOf(onInstance) } };
  recordAgreement(sync, {
    ...comparison,
    local: incoming,
    outgoing: mapped(incoming, toInstance(sync.mapping)),
    taken,
  });
  return syncEntry(comparison, "written", { saved });
}

/** The name comes from the instance, so it is not trusted to stay in the folder, or to be found there again. */
function newPaths(repoPath: string, { kind, pair }: InstanceCopy, folder: string, workspace: Workspace): PairPaths {
  const steps = repoPath.split("/");
  const isMisplaced = kind !== "function" && steps[0] === FUNCTIONS_FOLDER;
  const isOdd = (step: string) =>
    step === "" || isIgnored(step) || (IS_WINDOWS ? whyWindowsRefuses(step) : /[\\\p{Cc}]/u.test(step));
  const inside = Workspace.confinedTo(workspace.locate(folder), { writable: true });
  if (isMisplaced || steps.some(isOdd) || !Object.values(pathsOf(repoPath)).every((path) => inside.allows(path)))
    throw new InputError(`${pair.path}: its name cannot be that of a file in ${folder}. Rename it in SOAR.`);
  return pathsOf(join(folder, repoPath));
}
