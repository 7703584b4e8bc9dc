// What a run left behind. Each function takes a run from `readScoped`, which has checked the caller's scope.
import type { Row, SoarClient } from "./client.ts";
import { EXPENSIVE, PRETTY, where } from "./filters.ts";

export interface LogLine {
  time: string;
  message: string;
  isError: boolean;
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
