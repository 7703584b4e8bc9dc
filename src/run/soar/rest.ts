// The REST routes that playbooks commonly call, on the same records as the `phantom` API.
import type { JsonObject } from "../../platform/json.ts";
import { addArtifact, addComment, addContainer, addNote, removeArtifact, updateContainer } from "./changes.ts";
import type { PlaybookRunRecord } from "./instance.ts";
import type { PlaybookRun } from "./playbook-run.ts";
import { BASE_URL, cellOf, type Row, type Table, USER } from "./records.ts";
import { listing } from "./rest-listing.ts";
import { dictOf, listOf, str } from "./values.ts";

export interface RestReply {
  status?: number;
  json: unknown;
  /** The simulation keeps no such records, so it said that there are none. */
  isMadeUp?: true;
}

const NOT_KEPT =
  `action_run app app_run approval asset cef cef_metadata container_status custom_function evidence indicator
  indicator_artifact indicator_by_value indicator_common_container playbook role severity workbook_phase
  workbook_phase_template workbook_task_template workbook_template workflow_phase workflow_template`.split(/\s+/);

/** The first release whose Python is 3.13. */
const VERSION = "7.0.0.0";

const NOT_FOUND = { status: 404, json: { failed: true, message: "Requested item not found" } };
const saved = ({ id }: { id: unknown }) => ({ json: { success: true, id } });

/** Undefined for a route that is not simulated. */
export function answerRest(
  run: PlaybookRun,
  method: string,
  [type = "", id, part]: string[],
  query: URLSearchParams,
  body: unknown,
): RestReply | undefined {
  if (type === "decided_list") return customList(run, method, id, query, dictOf(body));
  if (method === "GET") return read(run, type, id, part, query);
  const table = tableOf(run, type);
  if (!table || part !== undefined) return undefined;
  if (id === undefined) {
    if (method !== "POST") return undefined;
    if (!Array.isArray(body)) return create(run, type, table, dictOf(body));
    return { json: body.map((fields) => create(run, type, table, dictOf(fields)).json) };
  }
  const row = table.get(id);
  if (!row) return NOT_FOUND;
  if (method === "POST") update(run, type, table, row, dictOf(body));
  else if (method === "DELETE" && type === "artifact") removeArtifact(run, row);
  else if (method === "DELETE" && type !== "container") {
    table.remove(row);
    run.changed(`deleted ${type} ${row.id}`);
  } else return undefined;
  return saved(row);
}

function tableOf({ instance: { records } }: PlaybookRun, type: string): Table | undefined {
  const { containers, artifacts, notes, comments, pins, tasks, vault } = records;
  const tables = {
    container: containers,
    artifact: artifacts,
    note: notes,
    container_comment: comments,
    container_pin: pins,
    container_attachment: vault,
    workbook_task: tasks,
    workflow_task: tasks,
  };
  return new Map(Object.entries(tables)).get(type);
}

const PARTS_OF_CONTAINER = new Map([
  ["artifacts", "artifact"],
  ["notes", "note"],
  ["comments", "container_comment"],
  ["pins", "container_pin"],
  ["attachments", "container_attachment"],
  ["playbook_runs", "playbook_run"],
  ["actions", "action_run"],
  ["phases", "workbook_phase"],
]);

function rowsOf(run: PlaybookRun, type: string): JsonObject[] | undefined {
  if (type === "ph_user") return [USER];
  if (type === "scm") return ["local", "community"].map((name, at) => ({ id: at + 1, name }));
  return type === "playbook_run" ? run.instance.playbookRuns.map(asRestRecord) : tableOf(run, type)?.all();
}

function asRestRecord({ id, container, parent, inputs, ended }: PlaybookRunRecord): JsonObject {
  const texts = (values: JsonObject = {}) =>
    Object.entries(values).map(([name, value]) => JSON.stringify({ [name]: value }));
  const state = {
    status: ended?.status ?? "running",
    message: "",
    inputs: texts(inputs),
    outputs: texts(ended?.outputs),
  };
  return { id, playbook: id, container, parent_run: parent ?? null, effective_user: USER.id, misc: {}, ...state };
}

function read(
  run: PlaybookRun,
  type: string,
  id: string | undefined,
  part: string | undefined,
  query: URLSearchParams,
): RestReply | undefined {
  if (type === "system_info") return { json: { base_url: BASE_URL, time_zone: "UTC" } };
  if (type === "version") return { json: { version: VERSION } };
  // A playbook has the id of its run. Those that have not run are not known.
  const ran = type === "playbook" && run.instance.playbookRuns.find((one) => String(one.id) === id);
  if (ran) return { json: { id: ran.id, name: ran.name } };
  const rows = rowsOf(run, type);
  if (!rows) {
    if (!NOT_KEPT.includes(type)) return undefined;
    return {
      ...(id === undefined && type !== "indicator_by_value" ? { json: listing([], query) } : NOT_FOUND),
      isMadeUp: true,
    };
  }
  if (id === undefined) return { json: listing(rows, query) };
  const row = rows.find((one) => str(one.id) === id);
  if (!row) return NOT_FOUND;
  if (part === undefined) return { json: row };
  const inner = type === "container" ? PARTS_OF_CONTAINER.get(part) : undefined;
  if (!inner) return Object.hasOwn(row, part) ? { json: { [part]: row[part] } } : undefined;
  const own = new URLSearchParams([...query, ["_filter_container", id]]);
  return read(run, inner, undefined, undefined, own);
}

function create(run: PlaybookRun, type: string, table: Table, fields: JsonObject): RestReply {
  const { containers } = run.instance.records;
  if (type === "container") {
    const { artifacts, ...own } = fields;
    const container = addContainer(run, own);
    for (const artifact of listOf(artifacts)) addArtifact(run, containers.get(container) as Row, dictOf(artifact));
    return saved(container);
  }
  const container = containers.get(fields.container_id ?? fields.container);
  if (!container) return { status: 400, json: { failed: true, message: "A valid container_id is required" } };
  if (type === "artifact") return saved(addArtifact(run, container, fields));
  if (type === "note") return saved(addNote(run, container, fields));
  if (type === "container_comment") return saved(addComment(run, container, fields.comment));
  const row = table.add({ ...fields, container: container.id });
  run.changed(`added ${type} ${row.id}`);
  return saved(row);
}

function update(run: PlaybookRun, type: string, table: Table, row: Row, fields: JsonObject): void {
  if (type === "container") updateContainer(run, row, fields);
  else run.changed(`changed ${type} ${table.update(row, fields).id}: ${JSON.stringify(fields)}`);
}

function customList(
  run: PlaybookRun,
  method: string,
  id: string | undefined,
  query: URLSearchParams,
  body: JsonObject,
): RestReply | undefined {
  const { lists } = run.instance.records;
  const all = [...lists].map(([name, content], at) => ({ id: at + 1, name, content }));
  if (method === "GET" && id === undefined) return { json: listing(all, query) };
  const wanted = new URLSearchParams(`name=${id?.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("name");
  const list =
    id === undefined
      ? { id: all.length + 1, name: str(body.name), content: [] }
      : all.find((one) => one.name === wanted || String(one.id) === wanted);
  if (!list) return NOT_FOUND;
  if (method === "GET") return { json: list };
  if (method === "DELETE") lists.delete(list.name);
  else if (method === "POST") {
    const kept = listOf(body.content ?? list.content)
      .map((row, at) => dictOf(body.update_rows)[at] ?? row)
      .filter((_row, at) => !listOf(body.delete_rows).includes(at));
    lists.set(
      list.name,
      [...kept, ...listOf(body.append_rows)].map((row) => listOf(row).map(cellOf)),
    );
  } else return undefined;
  run.changed(`list ${list.name}: ${method === "POST" ? JSON.stringify(body) : "removed"}`);
  return saved(list);
}
