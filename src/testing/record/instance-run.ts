// What an instance has on record of a run.
import { isObject, objectsIn, valueAt } from "../../platform/json.ts";
import { unlessStatus } from "../../soar/answer.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { EXPENSIVE, PRETTY, where } from "../../soar/filters.ts";
import { actionRunsOf, appRunsOf, type LogLine, logOf } from "../../soar/runs.ts";
import { pageScoped } from "../../soar/scoped.ts";

/** An action or a prompt. */
export interface RecordedAction {
  /** Its block's, unless custom code named it. */
  name: string;
  action: string;
  status: "success" | "failed";
  message: string;
  closed: string;
  appRuns: Row[];
  /** Undefined if the instance did not give a prompt's answers. */
  answers?: unknown[];
}

export interface RecordedRun {
  row: Row;
  log: LogLine[];
  actions: RecordedAction[];
  /** Empty where the instance has no such records, or keeps them elsewhere. */
  functionRuns: Row[];
  children: Row[];
}

/** Not every release or role has these collections, and a test can do without them. */
function optional(rows: Promise<Row[]>): Promise<Row[]> {
  return rows.catch(unlessStatus(400, 403, 404, 405)).then((found) => found ?? []);
}

/** `row` comes from a scoped read. A release may ignore a filter, so each row's link is checked. */
export async function readRun(soar: SoarClient, row: Row): Promise<RecordedRun> {
  const [log, actionRuns, functionRuns, children] = await Promise.all([
    logOf(soar, row),
    actionRunsOf(soar, row),
    optional(soar.all("custom_function_run", { ...where({ playbook_run: row.id }), ...EXPENSIVE })),
    optional(
      pageScoped(soar, "playbook_run", { ...where({ parent_run: row.id }), ...PRETTY }, 0).then(({ rows }) => rows),
    ),
  ]);
  const isOwn = ({ playbook_run }: Row) => playbook_run === row.id;
  const approvals = actionRuns.some(isPrompt)
    ? await optional(soar.all("approval", where({ action_run__container_id: Number(row.container) })))
    : [];
  const actions = actionRuns.filter(isOwn).map(async (actionRun): Promise<RecordedAction> => {
    const appRuns = await appRunsOf(soar, actionRun);
    const holders = [
      ...appRuns.flatMap(({ result_data }) => objectsIn(result_data).map(({ summary }) => summary)),
      ...approvals.filter(({ action_run }) => action_run === actionRun.id),
    ];
    return {
      name: String(actionRun.name),
      action: String(actionRun.action),
      status: actionRun.status === "success" ? "success" : "failed",
      message: String(actionRun.message ?? ""),
      closed: String(actionRun.close_time),
      appRuns,
      answers: holders.map((holder) => isObject(holder) && holder.responses).find(Array.isArray),
    };
  });
  return {
    row,
    log,
    actions: await Promise.all(actions),
    functionRuns: functionRuns.filter(isOwn),
    children: children.filter(({ parent_run }) => parent_run === row.id),
  };
}

export function isPrompt({ action }: Row | RecordedAction): boolean {
  return action === "prompt" || action === "task";
}

/** One for each set of parameters on each asset. An app run that failed may have kept none, and stands for them itself. */
export function resultsOf({ appRuns }: RecordedAction): Fields[] {
  return appRuns.flatMap(({ result_data, status, message }) => {
    const results = objectsIn(result_data);
    return results.length > 0 ? results : [{ status, message }];
  });
}

/** Less the context, which SOAR fills in anew for each run. */
export function withoutContext(parameters: unknown): Fields {
  const { context: _, ...rest } = isObject(parameters) ? parameters : {};
  return rest;
}

/** The name under which its parent started a child, which is the block's. */
export function callerOf(child: Row): string {
  return String(valueAt(child.misc, "parent_playbook_run.child_playbook_run_name") ?? "");
}
