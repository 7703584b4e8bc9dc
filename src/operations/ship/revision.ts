// What the tools for one playbook on the instance share.

import type { Context } from "../../gate/operation.ts";
import { connectSoar } from "../../soar/client.ts";
import { historyOf, stalenessOf } from "../../soar/revisions.ts";
import { findRemote } from "../../sources/instance.ts";
import { fetchItem } from "../../sources/item.ts";
import { type LoadedPlaybook, notAPlaybook } from "../../sources/load.ts";
import { reference } from "../soar-fields.ts";
import { concealSecrets } from "./conceal.ts";

export const playbook_id = reference.describe("An id means that revision; repo/name means the current one.");

export async function openRevision(wanted: string | number, context: Context) {
  const soar = await connectSoar(context);
  const remote = await findRemote(soar, "playbook", wanted);
  const [item, { currentId }] = await Promise.all([fetchItem(soar, remote), historyOf(soar, remote.row)]);
  await concealSecrets([item], context);
  return { soar, row: remote.row, item, currentId, staleness: stalenessOf(remote.row, currentId) };
}

export type Revision = Awaited<ReturnType<typeof openRevision>>;

export function graphOf({ item }: Revision): LoadedPlaybook & { python: string } {
  if (item.kind !== "playbook") throw notAPlaybook(item.pair.path, item.kind);
  return item;
}

/** The revision that was asked for, with a remark if a later one exists. */
export async function openGraph(wanted: string | number, context: Context) {
  const revision = await openRevision(wanted, context);
  if (revision.staleness) context.remark(`${revision.staleness}.`);
  return { ...revision, item: graphOf(revision) };
}
