// A working copy beside one repository of an instance, and who changed what since they last agreed.
import type { ReportedChange } from "../diff/text.ts";
import type { Finding } from "../lint/rule.ts";
import { ExitCode } from "../platform/errors.ts";
import { type Mapping, toInstance } from "../refactor/instance-names.ts";
import { connectSoar, type Row, type SoarClient } from "../soar/client.ts";
import { findOne } from "../soar/find.ts";
import type { InstanceContext } from "../sources/context.ts";
import { instanceNameOf, type Remote, remotesIn, repoPathOf } from "../sources/instance.ts";
import { fingerprintOf, type InstanceCopy, type PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import type { TestResult } from "../testing/run-suites.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";
import { mappingFor } from "./mapping.ts";
import type { SyncProblem } from "./problem.ts";
import type { Filled } from "./push-fill.ts";
import { type Held, type Synced, SyncRecord } from "./sync-record.ts";
import type { WorkingCopy } from "./working-copy.ts";

export const STATES = {
  same: "the same on both sides",
  ahead: "changed here",
  behind: "changed on the instance",
  diverged: "changed here and on the instance",
  differs: "not the same on both sides, and nothing shows which is newer",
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
  checkout?: Checkout;
  /** An item as a push would fill it, once the instance has been asked. */
  filled?(item: PlaybookOrFunction): PlaybookOrFunction | undefined;
}

export interface Comparison {
  repoPath: string;
  /** The `.json`, or where it would be. */
  path: string;
  state: State;
  local?: PlaybookOrFunction;
  /** The local item as the instance must have it. */
  outgoing?: PlaybookOrFunction;
  /** The local item with its blocks filled, if any need that. `outgoing` is then made from it. */
  filled?: Filled;
  onInstance?: InstanceCopy;
  /** A side cannot be read or mapped, so `state` says nothing. */
  problem?: SyncProblem;
  /** What is known of the cause, beyond `state`. */
  cause?: string;
  /** The last version that both sides share. */
  base?: Held;
  /** The instance is known to keep the local version among its revisions. */
  isKeptThere?: boolean;
  /** For the record of the next agreement. */
  taken?: Synced["taken"];
}

export async function openSync(copy: WorkingCopy, chosen: string | undefined, context: InstanceContext): Promise<Sync> {
  const soar = await connectSoar(context);
  const mapping = await mappingFor(copy.folder, instanceNameOf(soar), context.workspace);
  const record = new SyncRecord(copy.folder, soar.url, context.workspace);
  const name = chosen ?? record.repository ?? toInstance(mapping)("repositories", "local");
  const [repository, all] = await Promise.all([findOne(soar, "scm", name), soar.all("scm")]);
  const ids = new Map(all.map(({ name, id }) => [String(name), id]));
  return { soar, copy, mapping, record, repository, ids, checkout: checkoutOf(copy, context.workspace) };
}

export function syncTarget({ soar, repository }: Sync) {
  return { instance: instanceNameOf(soar).instance, repository: String(repository.name) };
}

export async function remotesOf({ soar, repository }: Sync): Promise<Map<string, Remote>> {
  const remotes = await remotesIn(soar, repository);
  return new Map(remotes.map((remote) => [repoPathOf(remote.type, remote.name).normalize(), remote]));
}

/** The record tells of the files on disk and their last commit, and nothing of where another revision or an archive came from. */
export function lastSyncOf({ copy, record, repository, checkout }: Sync, { repoPath }: Comparison): Synced | undefined {
  return copy.isOnDisk || checkout?.isHead ? record.get(String(repository.name), repoPath) : undefined;
}

/** Notes that the two sides agree. */
export function recordAgreement(
  { copy, record, repository, checkout }: Sync,
  { repoPath, local, outgoing, onInstance, taken }: Comparison,
): void {
  if (!copy.isOnDisk || !local || !outgoing || !onInstance) return;
  record.set(String(repository.name), repoPath, {
    id: onInstance.id,
    local: fingerprintOf(local),
    outgoing: fingerprintOf(outgoing),
    remote: fingerprintOf(onInstance),
    head: checkout && { commit: checkout.commit, moves: checkout.moves.length },
    taken,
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
  /** The blocks that were filled from the instance. */
  filled?: string[];
  findings?: Finding[];
  tests?: TestResult[];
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
