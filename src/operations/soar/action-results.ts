// What an action's apps answered.
import { objectsIn } from "../../platform/json.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { appRunsOf } from "../../soar/runs.ts";

/** One for each set of parameters. A run that failed as a whole has only its message. */
export async function resultsOf(soar: SoarClient, actionRun: Row): Promise<Fields[]> {
  const appRuns = await appRunsOf(soar, actionRun);
  return (appRuns.length > 0 ? appRuns : [actionRun]).flatMap((run) => {
    const results = objectsIn(run.result_data);
    return (results.length > 0 ? results : [{ status: run.status, message: run.message }]).map(
      ({ parameter, status, message, summary, data }: Fields) => ({ parameter, status, message, summary, data }),
    );
  });
}
