// What the tools for one playbook on the instance share.

import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { connectSoar, type Row, type SoarClient } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findRemote } from "../../sources/instance.ts";
import { fetchItem } from "../../sources/item.ts";
import { type LoadedPlaybook, notAPlaybook } from "../../sources/load.ts";
import { concealSecrets } from "./conceal.ts";

export const idOrName = z.union([z.int().positive(), z.string().min(1)]);
export const playbook_id = idOrName.describe("An id means that revision; repo/name means the current one.");

/** Oldest first. Names are unique only within a repository. */
export function revisionsOf(soar: SoarClient, { name, scm }: Row): Promise<Row[]> {
  return soar.all("playbook", where({ name: String(name), scm: Number(scm) }));
}

/** Null if the playbook was deleted. */
export function currentIdAmong(revisions: Row[]): number | null {
  return revisions.findLast(({ disabled }) => !disabled)?.id ?? null;
}

export async function openRevision(reference: string | number, context: Context) {
  const soar = await connectSoar(context);
  const remote = await findRemote(soar, "playbook", reference);
  const [item, revisions] = await Promise.all([fetchItem(soar, remote), revisionsOf(soar, remote.row)]);
  await concealSecrets([item], context);
  return { soar, row: remote.row, item, currentId: currentIdAmong(revisions) };
}

export type Revision = Awaited<ReturnType<typeof openRevision>>;

export function stalenessOf({ row, currentId }: Revision): string | undefined {
  if (currentId === row.id) return undefined;
  return `${row.id} is an old revision of ${row.name}; ${currentId ? `the current one is ${currentId}` : "there is no current one"}`;
}

export function graphOf({ item }: Revision): LoadedPlaybook & { python: string } {
  if (item.kind !== "playbook") throw notAPlaybook(item.pair.path, item.kind);
  return item;
}

/** The revision that was asked for, with a remark if a later one exists. */
export async function openGraph(reference: string | number, context: Context) {
  const revision = await openRevision(reference, context);
  const staleness = stalenessOf(revision);
  if (staleness) context.remark(`${staleness}.`);
  return { ...revision, item: graphOf(revision) };
}
