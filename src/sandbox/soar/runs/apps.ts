// How the stand-in's apps answer, and the records that an action leaves. No app reaches anything.
import { isObject } from "../../../platform/json.ts";
import type { Answer } from "../../../run/scenario.ts";
import type { Fields, Row } from "../../../soar/client.ts";
import type { Store } from "../store.ts";

const RISKY = /login|password|payroll/i;

/** For the actions whose data a bundled playbook reads. */
const DATA = new Map<string, (parameters: Fields) => Fields>([
  [
    "whois domain",
    () => ({ registrar: "Example Registrar", created: "2026-03-02", contact: "abuse@registrar.example" }),
  ],
  ["detonate url", ({ url }) => ({ job_id: `job:${url}` })],
  [
    "get report",
    ({ job_id }) => ({
      url: String(job_id).replace(/^job:/, ""),
      state: "done",
      score: RISKY.test(String(job_id)) ? 92 : 4,
    }),
  ],
]);

/** An asset that the sandbox lacks succeeds with no data, so that anybody's playbook can be tried. */
export function answerOf(store: Store, assets: Row[], action: string, assetName: unknown, parameters: Fields): Answer {
  const asset = assets.find(({ name }) => name === assetName);
  if (!asset) return { message: `The sandbox has no asset "${assetName}", so it made up a success with no data.` };
  const [known] = store.where("app_action", { app: asset.app, action });
  if (!known || asset.disabled) return { status: "failed", message: `No asset supports "${action}".` };
  const required = Object.entries(known.parameters as Fields).flatMap(([name, parameter]) =>
    isObject(parameter) && parameter.required ? name : [],
  );
  const data = DATA.get(action)?.(parameters);
  return { required, message: "A made-up result from the soarctl sandbox", data: data && [data] };
}

/** `results` are as a callback gets them, one for each set of parameters. */
export function addAppRun(store: Store, actionRun: Row, asset: Row | undefined, results: Fields[]): Row {
  const app = store.find("app", asset?.app);
  const successes = results.filter(({ status }) => status === "success").length;
  return store.add("app_run", {
    ...actionRun,
    id: undefined,
    action_run: actionRun.id,
    status: successes > 0 ? "success" : "failed",
    message: [...new Set(results.map(({ message }) => message))].join("\n"),
    app: app?.id,
    app_name: app?.name,
    app_version: app?.app_version,
    asset: asset?.id,
    effective_user: actionRun.owner,
    start_time: actionRun.create_time,
    end_time: store.now(),
    result_summary: { total_objects: results.length, total_objects_successful: successes },
    result_data: successes > 0 ? results : null,
  });
}

/** An action that somebody started by itself. `fault` is why it never reaches an app. */
export function runAction(store: Store, actionRun: Row, assets: Row[], sets: Fields[], fault?: string): void {
  const appRuns = (fault ? [] : assets).map((asset) => {
    const results = sets.map((parameter) => {
      const answer = answerOf(store, assets, String(actionRun.action), asset.name, parameter);
      const { status = "success", message, data = [], required = [] } = answer;
      // SOAR applies a default only in its forms.
      const absent = required.find((name) => (parameter[name] ?? "") === "");
      if (absent)
        return { status: "failed", message: `The parameter "${absent}" is missing.`, parameter, summary: {}, data: [] };
      return { status, message, parameter, summary: {}, data };
    });
    return addAppRun(store, actionRun, asset, results);
  });
  const status = appRuns.some((appRun) => appRun.status === "success") ? "success" : "failed";
  Object.assign(actionRun, { status, message: fault ?? appRuns[0]?.message ?? "", close_time: store.now() });
}
