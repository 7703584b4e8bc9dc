// App actions, and reading their results.
import { type JsonObject, objectsIn } from "../../../platform/json.ts";
import type { ActionCall, Origin, Status } from "../../result.ts";
import type { Answer } from "../../scenario.ts";
import { complete, launch, loopDelay, summaryOf } from "../lifecycle.ts";
import type { Launch, PlaybookRun } from "../playbook-run.ts";
import { guidOf } from "../records.ts";
import { launchesOf } from "../sources.ts";
import { PythonError } from "../stops.ts";
import { timeOf } from "../time.ts";
import { dictOf, distinct, isDict, isNone, listOf, str, textOf, withoutNones } from "../values.ts";
import { type Api, takes } from "./call.ts";

/** Stands for whichever assets an instance would choose, when a call names none. */
const ANY_ASSET = "any";

/** Undefined if there are none, which ends the branch. */
export function parameterSets(run: PlaybookRun, what: string, given: unknown): JsonObject[] | undefined {
  const sets = listOf(given).filter(isDict);
  if (sets.length < listOf(given).length) throw new PythonError("TypeError", "parameters must be a list of dicts");
  if (sets.length > 0) return sets;
  if (isNone(given)) return [{}];
  if (run.function?.takesNoParameters) {
    run.assume("no-parameters-needed");
    return [{}];
  }
  run.assume("no-parameters");
  run.log("error", `${what} has no parameters, so it does not run.`);
  run.stall("no-parameters", `${what} had no parameters, so it never ran or called back.`);
  return undefined;
}

function act(args: JsonObject, run: PlaybookRun): number | undefined {
  const action = str(args.action);
  const sets = parameterSets(run, `"${action}"`, args.parameters);
  if (!sets || !isWithinLimit(run, action)) return undefined;
  const parameters = distinct(sets);
  if (parameters.length < sets.length) run.assume("duplicate-parameters");
  const assets = listOf(args.assets).map(str);
  const launched = launch(run, "action", action, args);
  const wait = Math.max(timeOf(args.start_time) - run.instance.queue.now || 0, loopDelay(args));
  const call: ActionCall = { ...run.place, action, assets, parameters, ...mannerOf(args, wait), status: "pending" };
  run.instance.journal.actions.push(call);
  run.note({ event: "action", action, name: launched.name, assets, parameters });

  run.later(wait, () => {
    run.openStep("arrive");
    const appRuns = (assets.length > 0 ? assets : [ANY_ASSET]).flatMap((asset) => {
      const results = parameters.map((set, at) => resultOf(run, launched, asset, set, at)).filter(isDict);
      return results.length > 0 ? [appRunOf(run, launched, asset, results)] : [];
    });
    call.status = statusOf(run, appRuns);
    if (call.status === "failed") run.fail(`The action of ${launched.name} failed.`);
    complete(run, launched, call.status, appRuns, args);
  });
  return launched.id;
}

/** Only the parts that the call has. */
function mannerOf(args: JsonObject, wait: number): Pick<ActionCall, "reviewer" | "delay" | "chosen_by"> {
  const reviewer = textOf(args.reviewer);
  const delay = Math.round(wait / 1000);
  const choice = withoutNones({ app: args.app, asset_type: args.asset_type, tags: args.tags });
  const isChosen = listOf(args.assets).length === 0 && Object.keys(choice).length > 0;
  return { ...(reviewer && { reviewer }), ...(delay > 0 && { delay }), ...(isChosen && { chosen_by: choice }) };
}

function isWithinLimit(run: PlaybookRun, action: string): boolean {
  run.actionsLeft -= 1;
  if (run.actionsLeft >= 0) return true;
  const message = `"${action}" is past the playbook's limit of actions, which set_action_limit raises.`;
  run.assume("action-limit");
  run.log("error", message);
  run.stall("action-limit", message);
  run.fail(message);
  return false;
}

function answerFor(run: PlaybookRun, { name, what }: Launch, asset: string, parameters: JsonObject): [Answer, Origin] {
  const { mocks, surroundings } = run.instance;
  const mock = mocks.take("action", [name, run.block, what], parameters);
  if (mock) return [mock, "mock"];
  const supplied = surroundings.answer({ ...run.place, action: what, asset, parameters });
  if (supplied) return [supplied, "supplied"];
  run.madeUp("action", what, `"${what}" succeeded with no data.`);
  return [{}, "made-up"];
}

/** Undefined if SOAR refuses the parameters before they reach the app. */
function resultOf(
  run: PlaybookRun,
  launched: Launch,
  asset: string,
  set: JsonObject,
  at: number,
): JsonObject | undefined {
  const [answer, origin] = answerFor(run, launched, asset, set);
  const missing = answer.required?.find((name) => textOf(set[name]) === undefined);
  if (missing !== undefined) {
    run.note({ event: "result", status: "failed", origin, message: `The required parameter "${missing}" is missing.` });
    return undefined;
  }
  const { status = "success", message = "", summary = {} } = answer;
  const data = listOf(answer.data);
  const value = answer.data || answer.summary ? { data: answer.data, summary: answer.summary } : undefined;
  run.note({ event: "result", status, origin, message, value });
  const guid = guidOf(`${launched.id} ${at}`);
  const context = { artifact_id: 0, guid, parent_action_run: [], ...dictOf(set.context) };
  return { status, message, parameter: { ...set, context }, summary, data };
}

export function appRunOf(
  run: PlaybookRun,
  { id, name, what }: Launch,
  asset: string,
  results: JsonObject[],
): JsonObject {
  return {
    name,
    action: what,
    asset,
    action_run_id: id,
    app_run_id: run.instance.nextId("app_run"),
    status: statusOf(run, results),
    message: results
      .map(({ message }) => message)
      .filter(Boolean)
      .join("\n"),
    summary: { total_objects: results.length, total_objects_successful: results.filter(isSuccess).length },
    action_results: results,
  };
}

const isSuccess = ({ status }: JsonObject) => status === "success";

function statusOf(run: PlaybookRun, parts: JsonObject[]): Status {
  if (!parts.some(isSuccess)) return "failed";
  if (!parts.every(isSuccess)) run.assume("partial-failure");
  return "success";
}

function actionResults(args: JsonObject, run: PlaybookRun): JsonObject[] {
  const runId = Number(args.action_run_id) || Number(dictOf(args.action).action_run_id);
  const appRuns = launchesOf(run, "action", textOf(args.action_name))
    .filter(({ id }) => !runId || id === runId)
    .flatMap(({ results }) => results)
    .filter(({ app_run_id }) => !args.app_run_id || app_run_id === Number(args.app_run_id));
  return appRuns.flatMap((appRun) => {
    const results = objectsIn(appRun.action_results).map((one) =>
      args.result_data === false ? { ...one, data: undefined } : one,
    );
    if (args.flatten === false) return { ...appRun, action_results: results };
    return results.map((result) => ({ ...appRun, action_results: [result], ...result }));
  });
}

export const ACTIONS: Api = {
  act: takes(
    "action parameters assets tags callback reviewer handle start_time name asset_type app parent_action loop_state",
    act,
  ),
  set_action_limit: takes("limit", ({ limit }, run) => {
    run.actionsLeft = Number(limit) - run.launches.filter(({ kind }) => kind === "action").length;
  }),
  get_action_results: takes(
    "action action_run_id app_run_id result_data action_name playbook_run_id flatten",
    actionResults,
  ),
  get_summary: takes("playbook_run_id", (_args, run) => ({
    status: run.status,
    message: summaryOf(run),
    playbook_run_id: run.id,
    result: launchesOf(run, "action", null).map(({ id, name, what, status, results }) => ({
      name,
      action: what,
      action_run_id: id,
      status,
      message: results.map(({ message }) => message).join("\n"),
      app_runs: results.map(({ app_run_id, asset, status, summary, action_results }) => ({
        app_run_id,
        asset_name: asset,
        status,
        summary,
        parameter: objectsIn(action_results)[0]?.parameter,
      })),
    })),
  })),
};
