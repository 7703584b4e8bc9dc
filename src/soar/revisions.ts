// Each save of a playbook makes a new id, and the old ones keep answering.
import { InputError } from "../platform/errors.ts";
import { unlessStatus } from "./answer.ts";
import type { Row, SoarClient } from "./client.ts";
import { where } from "./filters.ts";
import { findOne } from "./find.ts";

export interface History {
  /** Oldest first. A release may list only the current one, so others than the one asked about may be missing. */
  revisions: Row[];
  /** Null if the playbook was deleted. */
  currentId: number | null;
}

/** Names are unique only within a repository. */
export function listRevisions(soar: SoarClient, name: string, repositoryId: number): Promise<Row[]> {
  return soar.all("playbook", where({ name, scm: repositoryId }));
}

export async function historyOf(soar: SoarClient, playbook: Row): Promise<History> {
  const listed = await listRevisions(soar, String(playbook.name), Number(playbook.scm));
  return {
    revisions: listed.some(({ id }) => id === playbook.id) ? listed : [playbook, ...listed],
    currentId: listed.findLast(({ disabled }) => !disabled)?.id ?? (await renamedTo(soar, playbook)),
  };
}

/** Only the editor's endpoint follows a playbook to a new name. */
async function renamedTo(soar: SoarClient, { id, disabled }: Row): Promise<number | null> {
  const currentId = Number((await soar.editorRecord(id).catch(unlessStatus(200, 403, 404)))?.current_id);
  return currentId > 0 && !(disabled && currentId === id) ? currentId : null;
}

export function stalenessOf({ id, name }: Row, currentId: number | null): string | undefined {
  if (currentId === id) return undefined;
  return `${id} is an old revision of ${name}; ${currentId ? `the current one is ${currentId}` : "there is no current one"}`;
}

/** An old revision's id is refused, since what SOAR would run for it is not known. */
export async function currentPlaybook(soar: SoarClient, reference: string | number): Promise<Row> {
  const playbook = await findOne(soar, "playbook", reference);
  const staleness = stalenessOf(playbook, (await historyOf(soar, playbook)).currentId);
  if (staleness) throw new InputError(`Playbook ${staleness}.`);
  return playbook;
}
