// What a run finds as it starts: its case, the custom lists, and the content and assets that it may call.
import { isObject } from "../../../platform/json.ts";
import type { Scenario } from "../../../run/scenario.ts";
import type { Row } from "../../../soar/client.ts";
import { valuesIn } from "../../../soar/run-values.ts";
import type { Store } from "../store.ts";

export interface Setting {
  scenario: Scenario;
  playbooks: Row[];
  functions: Row[];
  assets: Row[];
}

export function settingOf(store: Store, run: Row): Setting {
  const container = store.get("container", run.container);
  const { scope, scope_artifact_ids: chosen } = isObject(run.misc) ? run.misc : {};
  const artifacts = store.where("artifact", { container: container.id });
  const scenario = {
    // A playbook knows the owner by name.
    container: { ...container, owner: container.owner_name, owner_id: container.owner },
    artifacts: Array.isArray(chosen) ? artifacts.filter(({ id }) => chosen.includes(id)) : artifacts,
    inputs: valuesIn(run.inputs),
    lists: Object.fromEntries(store.rows("decided_list").map(({ name, content }) => [name, content])),
    scope: scope === "new" ? "new" : "all",
    last_artifact: lastSeenBefore(store, run),
    now: String(run.start_time),
  };
  return {
    scenario: structuredClone(scenario) as Scenario,
    assets: store.rows("asset").map((row) => ({ ...row })),
    playbooks: store.where("playbook", { disabled: false }),
    functions: store.where("custom_function", { disabled: false }).map((row) => ({ ...row })),
  };
}

/** By any revision of the playbook. */
function lastSeenBefore(store: Store, run: Row): number | undefined {
  const { name, scm } = store.get("playbook", run.playbook);
  const revisions = store.where("playbook", { name, scm }).map(({ id }): unknown => id);
  const earlier = store
    .where("playbook_run", { container: run.container })
    .findLast(({ id, playbook, last_artifact }) => id < run.id && last_artifact && revisions.includes(playbook));
  return earlier && Number(earlier.last_artifact);
}
