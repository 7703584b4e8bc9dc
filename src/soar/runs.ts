// Runs, and what they left behind. A run that is passed in comes from `readScoped`, which has checked the caller's scope.

import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../platform/errors.ts";
import { isObject, nestsTooDeeply } from "../platform/json.ts";
import type { Row, SoarClient } from "./client.ts";
import { type Conditions, EXPENSIVE, PRETTY, where } from "./filters.ts";
import { findToRead, obeys, type Reading } from "./find.ts";
import { historyOf } from "./revisions.ts";
import { readScoped } from "./scoped.ts";

export interface LogLine {
  time: string;
  message: string;
  isError: boolean;
}

const RUN_STATUSES = ["pending", "running", "success", "failed", "cancelled"];

/** SOAR answers a status that it does not have with an empty list. */
export function runStatusConditions(given: string[] = []): Conditions {
  const names = given.map((name) => name.toLowerCase());
  const unknown = names.find((name) => !RUN_STATUSES.includes(name));
  if (unknown) throw new InputError(`A run has no status "${unknown}". Choose from: ${RUN_STATUSES.join(", ")}.`);
  // It is a field of its own, beside the status, and SOAR has no OR.
  if (names.includes("cancelled")) {
    if (names.length > 1) throw new InputError("SOAR cannot list cancelled runs together with others. Ask for each.");
    return { cancelled__isnull: false };
  }
  return names.length > 1 ? { status__in: names } : { status: names[0] };
}

export function isFinished({ status, cancelled }: Row): boolean {
  return Boolean(cancelled) || (status !== "pending" && status !== "running");
}

/** Oldest first. It may be empty while the run goes on, and holds only errors if the playbook's logging is off. */
export async function logOf(soar: SoarClient, playbookRun: Row): Promise<LogLine[]> {
  const { rows } = await soar.page(`playbook_run/${playbookRun.id}/log`, { sort: "time" }, 0);
  return rows.map((row) => ({ time: String(row.time), message: String(row.message), isError: row.message_type === 0 }));
}

/** An action run's `name` is its block's. */
export function actionRunsOf(soar: SoarClient, playbookRun: Row): Promise<Row[]> {
  return soar.all("action_run", where({ playbook_run: playbookRun.id }));
}

/** One for each asset, with its `result_data`. An action that failed before reaching an app has none. */
export function appRunsOf(soar: SoarClient, actionRun: Row): Promise<Row[]> {
  return soar.all("app_run", { ...where({ action_run: actionRun.id }), ...EXPENSIVE, ...PRETTY });
}

export type RunType = "playbook_run" | "action_run";

const [FIRST_POLL_MS, SLOWEST_POLL_MS] = [100, 2000];
export const nounOf = (type: RunType) => type.replace("_", " ");

export async function waitFor(
  soar: SoarClient,
  type: RunType,
  runId: number,
  timeout: number,
  context: { signal: AbortSignal; progress(done: number, total: number, message: string): void },
): Promise<Row> {
  const started = Date.now();
  let run = await readScoped(soar, type, runId);
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
    const waited = (Date.now() - started) / 1000;
    if (isFinished(run) || waited >= timeout) return run;
    context.progress(waited, timeout, `${nounOf(type)} ${runId} is ${run.status}`);
    // An abort ends the pause, and the next request reports it.
    await sleep(Math.min(pause, (timeout - waited) * 1000), undefined, { signal: context.signal }).catch(() => {});
    run = await soar.get(`${type}/${runId}`);
  }
}

/** A run's message is often JSON inside a string. */
export function withMessageParsed(run: Row): Row {
  try {
    const message = JSON.parse(String(run.message));
    return isObject(message) && !nestsTooDeeply(message) ? { ...run, message } : run;
  } catch {
    return run;
  }
}

/** A name means every revision, since a run keeps the id that the playbook had then. */
export async function playbookConditions(
  soar: SoarClient,
  reference: string | number | undefined,
  reading: Reading,
): Promise<Conditions> {
  if (!reference) return {};
  const playbook = await findToRead(soar, "playbook", reference, reading);
  if (String(playbook.id) === String(reference)) return { playbook: playbook.id };
  // The list of playbooks may hide old revisions, so the runs are asked by name where SOAR can answer that.
  if (await obeys(soar, "playbook_run", "playbook__name"))
    return { playbook__name: String(playbook.name), playbook__scm: Number(playbook.scm) };
  return { playbook__in: (await historyOf(soar, playbook)).revisions.map(({ id }) => id) };
}
