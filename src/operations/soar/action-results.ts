// What an action's apps answered. They repeat its parameters, passwords included.
import type { Context } from "../../gate/operation.ts";
import { isObject, objectsIn } from "../../platform/json.ts";
import { unlessStatus } from "../../soar/answer.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { appRunsOf } from "../../soar/runs.ts";
import { concealDeclared } from "./conceal.ts";

export async function concealedAppRuns(soar: SoarClient, actionRun: Row, context: Context): Promise<Row[]> {
  const appRuns = await appRunsOf(soar, actionRun);
  const asked = appRuns.length > 0 && where({ action: String(actionRun.action) });
  const actions = (asked && (await soar.all("app_action", asked).catch(unlessStatus(403)))) || [];
  const sets = appRuns.flatMap(({ result_data }) => objectsIn(result_data)).map(({ parameter }) => parameter);
  for (const { parameters } of actions.filter(({ app }) => appRuns.some((appRun) => appRun.app === app)))
    for (const set of sets.filter(isObject)) concealDeclared(set, parameters ?? {}, context);
  return appRuns;
}

/** One for each set of parameters. A run that failed as a whole has only its message. */
export async function resultsOf(soar: SoarClient, actionRun: Row, context: Context): Promise<Fields[]> {
  const appRuns = await concealedAppRuns(soar, actionRun, context);
  return (appRuns.length > 0 ? appRuns : [actionRun]).flatMap((run) => {
    const results = objectsIn(run.result_data);
    return (results.length > 0 ? results : [{ status: run.status, message: run.message }]).map(
      ({ parameter, status, message, summary, data }: Fields) => ({ parameter, status, message, summary, data }),
    );
  });
}
