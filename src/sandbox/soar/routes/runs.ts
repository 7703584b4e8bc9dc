// Runs of playbooks and actions.
import { isObject } from "../../../platform/json.ts";
import type { Fields, Row } from "../../../soar/client.ts";
import { asJsonTexts } from "../../../soar/run-values.ts";
import { isFinished } from "../../../soar/runs.ts";
import { currentIn } from "../content.ts";
import { childrenOf, known, type Routes, readable, requireFields, saved } from "../route.ts";
import { runAction } from "../runs/apps.ts";
import { startRun } from "../runs/start.ts";
import { Refusal, type Store } from "../store.ts";

function playbookFor(store: Store, reference: unknown): Row {
  const [, repository, name = ""] = /^([^/]+)\/(.+)$/.exec(String(reference)) ?? [];
  const id = repository ? currentIn(store, store.named("scm", repository), { kind: "playbook", name })?.id : reference;
  return store.get("playbook", id);
}

/** A finished run accepts the request too, to no effect. */
function cancellation(type: "playbook_run" | "action_run"): Routes[string] {
  return ({ store, id, body }) => {
    const run = store.get(type, id);
    if (body.cancel === true && !isFinished(run)) Object.assign(run, { status: "failed", cancelled: store.now() });
    return saved(run);
  };
}

function faultOf(store: Store, action: unknown, { app_id }: Fields, assets: Row[]): string | undefined {
  const app = store.find("app", app_id) ?? store.where("app", { appid: app_id })[0];
  if (!app) return "The app id has an invalid format.";
  const isSupported = store.where("app_action", { app: app.id, action }).length > 0;
  return isSupported && assets.every((asset) => asset.app === app.id) ? undefined : `No asset supports "${action}".`;
}

export const RUN_ROUTES: Routes = {
  ...readable("playbook_run"),
  ...readable("action_run"),
  ...readable("app_run"),
  ...readable("approval"),
  ...readable("custom_function_run"),
  "GET playbook_run/:id/log": childrenOf("playbook_run", "playbook_run_log"),
  "GET playbook_run/:id/block_results": ({ store, id }) => store.blockResults.get(store.get("playbook_run", id)) ?? {},
  "GET playbook_run/:id/actions": childrenOf("playbook_run", "action_run"),
  "GET action_run/:id/app_runs": childrenOf("action_run", "app_run"),
  "GET playbook_run_log"() {
    throw new Refusal(403, "This collection is not available through REST.");
  },
  "POST playbook_run/:id": cancellation("playbook_run"),
  "POST action_run/:id": cancellation("action_run"),

  "POST playbook_run"({ store, body, user }) {
    requireFields(body, "container_id playbook_id run");
    if ("inputs" in body && (!isObject(body.inputs) || typeof body.playbook_id !== "number"))
      throw new Refusal(400, "inputs must be an object, and need the playbook's numeric id.");
    const run = store.add("playbook_run", {
      playbook: playbookFor(store, body.playbook_id).id,
      container: store.get("container", body.container_id).id,
      owner: user.id,
      effective_user: user.id,
      inputs: asJsonTexts(isObject(body.inputs) ? body.inputs : {}),
      misc: Array.isArray(body.scope) ? { scope_artifact_ids: body.scope } : { scope: body.scope ?? "new" },
    });
    startRun(store, run);
    return { playbook_run_id: String(run.id), received: true };
  },

  "POST action_run"({ store, body, user }) {
    requireFields(body, "action container_id name targets");
    const [target] = Array.isArray(body.targets) ? body.targets : [];
    if (!Array.isArray(target?.assets) || !Array.isArray(target.parameters))
      throw new Refusal(400, "A target needs a list of assets and a list of parameters.");
    const assets = target.assets.map((asset: unknown) => store.named("asset", asset));
    const container = store.get("container", body.container_id).id;
    const run = store.add("action_run", {
      ...known(body, "action name type"),
      container,
      owner: user.id,
      creator: user.id,
    });
    const fault = faultOf(store, body.action, target, assets);
    store.later(run, () => runAction(store, run, assets, target.parameters, fault));
    return { success: true, action_run_id: run.id };
  },
};
