// What a run did to the outside, without the ids, times and defaults that the simulation adds.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../platform/json.ts";
import type { RunResult } from "../run/result.ts";
import type { Scenario } from "../run/scenario.ts";
import { Records } from "../run/soar/records.ts";
import { timeOf } from "../run/soar/time.ts";

/** A call of a child playbook or custom function. */
export interface CalleeCall {
  block: string;
  name: string;
  inputs: JsonObject[];
}

export type Effects = ReturnType<typeof effectsOf>;

const BOOKKEEPING =
  /^(id|container|container_id|hash|url|source_data_identifier|(create|start|due|modified|update)_time)$/;

/** Those of the playbook itself, and not of its children. */
export function callsOf({ trace }: RunResult): CalleeCall[] {
  return trace.flatMap(({ block, depth, events }) =>
    events.flatMap((one) => (one.event === "call" && depth === 0 ? { block, name: one.name, inputs: one.inputs } : [])),
  );
}

/** `container` holds the fields that changed. The other parts of the case are undefined unless they did. */
export function effectsOf(run: RunResult, scenario: Scenario) {
  const before = new Records(scenario, { now: timeOf(run.container.create_time) });
  const ifChanged = (rows: JsonObject[], earlier: JsonObject[]) => {
    const changes = rows.map((row) =>
      changedFields(
        row,
        earlier.find(({ id }) => id === row.id),
      ),
    );
    const isSame = rows.length === earlier.length && changes.every((fields) => Object.keys(fields).length === 0);
    return isSame ? undefined : changes.map((fields, at) => ({ id: rows[at]?.id, ...fields }));
  };
  const added = (rows: JsonObject[]) => rows.map((row) => changedFields(row));
  return {
    actions: run.actions.map(({ playbook: _playbook, status: _status, ...call }) => ({
      ...call,
      parameters: call.parameters.map(({ context: _, ...set }) => set),
    })),
    prompts: run.prompts.map(({ block, to, message, questions, minutes }) => ({
      block,
      to,
      message,
      questions,
      minutes,
    })),
    calls: callsOf(run),
    requests: run.requests.map(({ method, url, json, body }) => ({ method, url, ...changedFields({ json, body }) })),
    container: changedFields(run.container, before.containers.get(before.containerId)),
    artifacts: ifChanged(run.artifacts, before.artifacts.all()),
    tasks: ifChanged(run.tasks, before.tasks.all()),
    lists: isDeepStrictEqual(run.lists, Object.fromEntries(before.lists)) ? undefined : run.lists,
    notes: added(run.notes),
    comments: run.comments,
    pins: added(run.pins),
    vault: run.vault.slice(scenario.vault?.length).map(({ name, vault_id }) => ({ name, vault_id })),
    created: added(run.created),
    outputs: run.outputs,
  };
}

/** Of a new record, the fields that hold something. */
function changedFields(row: JsonObject, earlier?: JsonObject): JsonObject {
  const differs = ([key, value]: [string, unknown]) =>
    earlier
      ? !isDeepStrictEqual(value, earlier[key])
      : !BOOKKEEPING.test(key) && !["null", "[]", "{}"].includes(JSON.stringify(value ?? null));
  return Object.fromEntries(Object.entries(row).filter(differs));
}
