// A working copy beside one repository of an instance, and who changed what since they last agreed.
import { join } from "node:path";
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { describeError, ExitCode, RefusedError, UserError } from "../../platform/errors.ts";
import { type Mapping, toInstance } from "../../refactor/instance-names.ts";
import { connectSoar, type Row, type SoarClient } from "../../soar/client.ts";
import { findOne } from "../../soar/find.ts";
import { identityOf, placeOf, type Remote, remotesIn, withProgress } from "../../sources/instance.ts";
import { fetchItem, fingerprintOf, type Item, type Stored } from "../../sources/item.ts";
import { mapped, mappingFor, withIds } from "../../sources/mapping.ts";
import { SyncRecord } from "../../sources/sync-record.ts";
import type { Local, WorkingCopy } from "./working-copy.ts";

export const repo = z.string().optional().describe("The repository in SOAR. Default: the one synced before, or local.");
export const localPaths = z.array(z.string()).default([]).describe("Files or a folder. Default: the current folder.");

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
  place: string;
  /** The `.json`, or where it would be. */
  path: string;
  state: State;
  local?: Item;
  /** The local item as the instance must have it. */
  outgoing?: Item;
  stored?: Stored;
  /** A side cannot be read or mapped, so `state` says nothing. */
  problem?: Problem;
}

export interface Problem {
  message: string;
  exitCode: ExitCode;
}

export async function openSync(copy: WorkingCopy, chosen: string | undefined, context: Context): Promise<Sync> {
  const soar = await connectSoar(context);
  const mapping = await mappingFor(copy.folder, identityOf(soar), context.workspace);
  const record = new SyncRecord(copy.folder, soar.url, context.workspace);
  const name = chosen ?? record.repository ?? toInstance(mapping)("repositories", "local");
  const [repository, all] = await Promise.all([findOne(soar, "scm", name), soar.all("scm")]);
  return { soar, copy, mapping, record, repository, ids: new Map(all.map(({ name, id }) => [String(name), id])) };
}

export function whereOf({ soar, repository }: Sync) {
  return { instance: identityOf(soar).instance, repository: String(repository.name) };
}

export async function remotesOf({ soar, repository }: Sync): Promise<Map<string, Remote>> {
  const remotes = await remotesIn(soar, repository);
  return new Map(remotes.map((remote) => [placeOf(remote.type, remote.name).normalize(), remote]));
}

export function compareAll(sync: Sync, places: string[], remotes: Map<string, Remote>, context: Context) {
  return withProgress([...new Set(places)].sort(), context, async (place): Promise<Comparison> => {
    const found: Local | undefined = sync.copy.locals.get(place);
    const remote = remotes.get(place);
    const path = found?.path ?? join(sync.copy.folder, `${place}.json`);
    const comparison: Comparison = { place, path, state: "differs", local: found?.item };
    try {
      comparison.stored = remote && (await fetchItem(sync.soar, remote));
      if (found?.problem) return { ...comparison, problem: { message: found.problem, exitCode: ExitCode.badInput } };
      comparison.outgoing = found?.item && withIds(mapped(found.item, toInstance(sync.mapping)), sync.ids);
      return { ...comparison, state: stateOf(sync, comparison) };
    } catch (error) {
      return { ...comparison, problem: problemOf(error) };
    }
  });
}

export function differingSides(comparisons: Comparison[]): (Item | undefined)[] {
  return comparisons.flatMap(({ state, local, stored }) => (state === "same" ? [] : [local, stored]));
}

export function problemOf(error: unknown): Problem {
  if (error instanceof RefusedError) throw error;
  return { message: describeError(error), exitCode: error instanceof UserError ? error.exitCode : ExitCode.badInput };
}

function stateOf({ copy, record, repository }: Sync, { place, local, outgoing, stored }: Comparison): State {
  const [here, sent, there] = [local, outgoing, stored].map((item) => item && fingerprintOf(item));
  if (sent === there) return "same";
  const synced = record.get(String(repository.name), place);
  if (!synced) return !local ? "remote-only" : stored ? "differs" : "local-only";
  if (!stored) return "gone";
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
  { place, local, outgoing, stored }: Comparison,
): void {
  if (!copy.isOnDisk || !local || !outgoing || !stored) return;
  record.set(String(repository.name), place, {
    id: stored.id,
    local: fingerprintOf(local),
    outgoing: fingerprintOf(outgoing),
    remote: fingerprintOf(stored),
  });
}
