// What the policy must know before something runs. All of it is read from SOAR.

import type { Facts } from "../../gate/facts.ts";
import { InputError } from "../../platform/errors.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findOne } from "../../soar/find.ts";
import { historyOf, stalenessOf } from "../../soar/revisions.ts";

/** An old revision's id is refused, since what SOAR would run for it is not known. */
export async function currentPlaybook(soar: SoarClient, reference: string | number): Promise<Row> {
  const playbook = await findOne(soar, "playbook", reference);
  const staleness = stalenessOf(playbook, (await historyOf(soar, playbook)).currentId);
  if (staleness) throw new InputError(`Playbook ${staleness}.`);
  return playbook;
}

/** `doings` goes at the end of a preview. */
export async function playbookFacts(soar: SoarClient, playbook: Row): Promise<Facts & { doings: string[] }> {
  const { conductOnInstance } = await import("../../sources/conduct.ts");
  const { actionLines, ...facts } = await conductOnInstance(soar, playbook);
  return { ...facts, doings: actionLines.map((line) => `  may run: ${line}`) };
}

/** Everything that a run on a container may be aimed at. */
export async function targetsOf(soar: SoarClient, container: Row, parameters: unknown): Promise<Facts["targets"]> {
  const artifacts = await soar.all("artifact", where({ container_id: container.id })).catch(() => undefined);
  if (!artifacts) return "unreadable";
  return [...new Set(textsIn([parameters, artifacts.map(({ name, label, cef }) => [name, label, cef])]))];
}

function textsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}
