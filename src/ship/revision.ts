// One revision of a playbook on the instance.
import { connectSoar } from "../soar/client.ts";
import { historyOf, stalenessOf } from "../soar/revisions.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { InstanceContext } from "../sources/context.ts";
import { findRemote } from "../sources/instance.ts";
import { type LoadedPlaybook, notAPlaybook } from "../sources/load.ts";
import { download } from "../sources/playbook-or-function.ts";

export async function openRevision(wanted: string | number, context: InstanceContext) {
  const soar = await connectSoar(context);
  const remote = await findRemote(soar, "playbook", wanted);
  const [item, { currentId }] = await Promise.all([download(soar, remote), historyOf(soar, remote.row)]);
  concealSecretsIn([item], await context.outside());
  return { soar, row: remote.row, item, currentId, staleness: stalenessOf(remote.row, currentId) };
}

export type Revision = Awaited<ReturnType<typeof openRevision>>;

export function graphOf({ item }: Revision): LoadedPlaybook & { python: string } {
  if (item.kind !== "playbook") throw notAPlaybook(item.pair.path, item.kind);
  return item;
}

/** The revision that was asked for, with a remark if a later one exists. */
export async function openGraph(wanted: string | number, context: InstanceContext) {
  const revision = await openRevision(wanted, context);
  if (revision.staleness) context.remark(`${revision.staleness}.`);
  return { ...revision, item: graphOf(revision) };
}
