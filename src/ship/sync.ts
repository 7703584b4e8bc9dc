// A working copy beside one repository of an instance, and who changed what since they last agreed.
import { join } from "node:path";
import type { ReportedChange } from "../diff/text.ts";
import type { Finding } from "../lint/rule.ts";
import { ExitCode } from "../platform/errors.ts";
import { type Mapping, toInstance } from "../refactor/instance-names.ts";
import { connectSoar, type Row, type SoarClient } from "../soar/client.ts";
import { findOne } from "../soar/find.ts";
import type { InstanceContext } from "../sources/context.ts";
import { instanceNameOf, type Remote, remotesIn, repoPathOf, withProgress } from "../sources/instance.ts";
import {
  download,
  fingerprintOf,
  type InstanceCopy,
  type PlaybookOrFunction,
} from "../sources/playbook-or-function.ts";
import { mapped, mappingFor, withIds } from "./mapping.ts";
import { problemOf, type SyncProblem } from "./problem.ts";
import { SyncRecord } from "./sync-record.ts";
import type { LocalPair, WorkingCopy } from "./working-copy.ts";

export const STATES = {
  same: "the same on both sides",
  ahead: "changed here",
  behind: "changed on the instance",
  diverged: "changed here and on the instance",
  differs: "not the same on both sides, and no sync is recorded",
  "local-only": "only here",
  "remote-only": "only on the instance",
  deleted: "deleted here",
  gone: "no longer on the instance",
} as const;
export type State = keyof typeof STATES;

export interface Sync {
  soar: SoarClient;
  copy: WorkingCopy;
  repository: Row;
  /** Of all the instance's repositories, by name. */
  ids: Map<string, number>;
  mapping: Mapping;
  record: SyncRecord;
}

export interface Comparison {
  repoPath: string;
  /** The `.json`, or where it would be. */
  path: string;
  state: State;
  local?: PlaybookOrFunction;
  /** The local item as the instance must have it. */
  outgoing?: PlaybookOrFunction;
  onInstance?: InstanceCopy;
  /** A side cannot be read or mapped, so `state` says nothing. */
  problem?: SyncProblem;
}

export async function openSync(copy: WorkingCopy, chosen: string | undefined, context: InstanceContext): Promise<Sync> {
  const soar = await connectSoar(context);
  const mapping = await mappingFor(copy.folder, instanceNameOf(soar), context.workspace);
  const record = new SyncRecord(copy.folder, soar.url, context.workspace);
  const name = chosen ?? record.repository ?? toInstance(mapping)("repositories", "local");
  const [repository, all] = await Promise.all([findOne(soar, "scm", name), soar.all("scm")]);
  return { soar, copy, mapping, record, repository, ids: new Map(all.map(({ name, id }) => [String(name), id])) };
}

export function syncTarget({ soar, repository }: Sync) {
  return { instance: instanceNameOf(soar).instance, repository: String(repository.name) };
}

export async function remotesOf({ soar, repository }: Sync): Promise<Map<string, Remote>> {
  const remotes = await remotesIn(soar, repository);
  return new Map(remotes.map((remote) => [repoPathOf(remote.type, remote.name).normalize(), remote]));
}

export function compareAll(sync: Sync, repoPaths: string[], remotes: Map<string, Remote>, context: InstanceContext) {
  return withProgress([...new Set(repoPaths)].sort(), context, async (repoPath): Promise<Comparison> => {
    const found: LocalPair | undefined = sync.copy.locals.get(repoPath);
    const remote = remotes.get(repoPath);
    const path = found?.path ?? join(sync.copy.folder, `${repoPath}.json`);
    const comparison: Comparison = { repoPath, path, state: "differs", local: found?.item };
    try {
      comparison.onInstance = remote && (await download(sync.soar, remote));
      if (found?.problem) return { ...comparison, problem: found.problem };
      comparison.outgoing = found?.item && withIds(mapped(found.item, toInstance(sync.mapping)), sync.ids);
      return { ...comparison, state: stateOf(sync, comparison) };
    } catch (error) {
      return { ...comparison, problem: problemOf(error) };
    }
  });
}

export function differingSides(comparisons: Comparison[]): (PlaybookOrFunction | undefined)[] {
  return comparisons.flatMap(({ state, local, onInstance }) => (state === "same" ? [] : [local, onInstance]));
}

function stateOf({ copy, record, repository }: Sync, { repoPath, local, outgoing, onInstance }: Comparison): State {
  const [here, sent, there] = [local, outgoing, onInstance].map((item) => item && fingerprintOf(item));
  if (sent === there) return "same";
  const synced = record.get(String(repository.name), repoPath);
  if (!synced) return !local ? "remote-only" : onInstance ? "differs" : "local-only";
  if (!onInstance) return "gone";
  if (!local) return "deleted";
  // The record tells of the files on disk, and nothing of where a revision or an archive came from.
  if (!copy.isOnDisk) return there === synced.remote ? "differs" : "diverged";
  const [changedHere, changedThere] = [here !== synced.local || sent !== synced.outgoing, there !== synced.remote];
  if (changedHere) return changedThere ? "diverged" : "ahead";
  return changedThere ? "behind" : "same";
}

/** Notes that the two sides agree. */
export function recordAgreement(
  { copy, record, repository }: Sync,
  { repoPath, local, outgoing, onInstance }: Comparison,
): void {
  if (!copy.isOnDisk || !local || !outgoing || !onInstance) return;
  record.set(String(repository.name), repoPath, {
    id: onInstance.id,
    local: fingerprintOf(local),
    outgoing: fingerprintOf(outgoing),
    remote: fingerprintOf(onInstance),
  });
}

export interface SyncEntry {
  path: string;
  /** Its path in the repository: a function's starts with `custom_functions/`. */
  name: string;
  status: string;
  message?: string;
  id?: number;
  changes?: ReportedChange[];
  findings?: Finding[];
  /** The copy of what was replaced. */
  saved?: string;
  exitCode?: ExitCode;
}

export function syncEntry(
  { path, repoPath, onInstance }: Comparison,
  status: string,
  more: Partial<SyncEntry> = {},
): SyncEntry {
  return { path, name: repoPath, status, id: onInstance?.id, ...more };
}

export function refusedEntry(comparison: Comparison, message: string): SyncEntry {
  return syncEntry(comparison, "refused", { message, exitCode: ExitCode.no });
}

export function errorEntry(comparison: Comparison, problem: SyncProblem): SyncEntry {
  return syncEntry(comparison, "error", problem);
}
