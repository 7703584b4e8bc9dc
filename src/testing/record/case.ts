// A container of an instance, with its artifacts and custom lists, as a scenario gives them.
import { isObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import { timeOf } from "../../run/soar/time.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { findList, rowsOf } from "../../soar/custom-lists.ts";
import { EXPENSIVE, PRETTY, where } from "../../soar/filters.ts";
import { valuesIn } from "../../soar/run-values.ts";
import { pageScoped } from "../../soar/scoped.ts";

/** Those that playbooks read. The rest would only lengthen the test. */
const CONTAINER_FIELDS = `id name label description status severity sensitivity container_type in_case owner_name tags
  custom_fields data external_id source_data_identifier create_time due_time`;
const ARTIFACT_FIELDS = "id name label type description severity tags cef cef_types data source_data_identifier";

function picked(row: Fields, fields: string): Fields {
  const isBlank = (value: unknown) => !value || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(fields.split(/\s+/).flatMap((field) => (isBlank(row[field]) ? [] : [[field, row[field]]])));
}

export function artifactsOf(soar: SoarClient, container: Row): Promise<Row[]> {
  return soar
    .all("artifact", { ...where({ container_id: container.id }), ...EXPENSIVE })
    .then((rows) => rows.filter((row) => row.container === container.id));
}

export function caseOf(container: Row, artifacts: Row[]): Scenario {
  return {
    // A playbook knows the owner by name, where REST gives an id.
    container: { ...picked(container, CONTAINER_FIELDS), owner: container.owner_name || undefined },
    artifacts: artifacts.map((artifact) => picked(artifact, ARTIFACT_FIELDS)),
  };
}

/** As nearly as can still be told: SOAR keeps no earlier state of a container. */
export async function caseAtStart(soar: SoarClient, container: Row, run: Row): Promise<Scenario> {
  const { scope, scope_artifact_ids: ids } = isObject(run.misc) ? run.misc : {};
  const chosen = Array.isArray(ids) && ids.length > 0 ? ids.map(Number) : undefined;
  const started = timeOf(run.start_time);
  const artifacts = (await artifactsOf(soar, container)).filter(
    ({ id, create_time, playbook_run }) =>
      playbook_run !== run.id && !(timeOf(create_time) > started) && (!chosen || chosen.includes(id)),
  );
  const inputs = valuesIn(run.inputs);
  return {
    ...caseOf(container, artifacts),
    inputs: Object.keys(inputs).length > 0 ? inputs : undefined,
    scope: scope === "all" ? scope : undefined,
    last_artifact: scope === "all" || chosen ? undefined : await lastSeenBefore(soar, run),
    now: Number.isNaN(started) ? undefined : String(run.start_time),
  };
}

/** The scope `new` leaves out what an earlier run of the playbook saw. Each revision has its own id, so names are compared. */
async function lastSeenBefore(soar: SoarClient, run: Row): Promise<number | undefined> {
  const { rows } = await pageScoped(
    soar,
    "playbook_run",
    { ...where({ container: Number(run.container) }), ...PRETTY },
    0,
  );
  const identity = (one: Row) => `${one.container} ${one._pretty_scm_name}/${one._pretty_playbook ?? one.playbook}`;
  const earlier = rows.findLast((one) => one.id < run.id && one.last_artifact && identity(one) === identity(run));
  return Number(earlier?.last_artifact) || undefined;
}

/** Only the lists that the code names, since the others may be large, and are no business of this test. */
export async function listsNamedIn(soar: SoarClient, python: string): Promise<Scenario["lists"]> {
  if (!/_list\b|datastore_/.test(python)) return undefined;
  const isNamed = ({ name }: Row) =>
    [`"${name}"`, `'${name}'`, `:${name}"`, `:${name}'`].some((form) => python.includes(form));
  const named = (await soar.all("decided_list")).filter(isNamed);
  const lists = await Promise.all(named.map(({ id }) => findList(soar, id)));
  return lists.length > 0 ? Object.fromEntries(lists.map((list) => [list.name, rowsOf(list)])) : undefined;
}
