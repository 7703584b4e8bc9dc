// Which of the endpoints that releases disagree on work here. The probes only read.
import { isObject } from "../platform/json.ts";
import { unlessStatus } from "../soar/answer.ts";
import type { Fields, Row, SoarClient } from "../soar/client.ts";
import { NEWEST_FIRST } from "../soar/filters.ts";
import { findRemote } from "../sources/instance.ts";
import { download } from "../sources/playbook-or-function.ts";

/** An answer of any kind tells something. Only bad credentials and a dead connection are failures. */
const unlessAbsent = unlessStatus(200, 400, 403, 404, 405, 500, 501);

export async function probeEndpoints(soar: SoarClient, wanted: string | number) {
  const remote = await findRemote(soar, "playbook", wanted);
  const [editor, item] = await Promise.all([
    soar.editorRecord(remote.id).catch(unlessAbsent),
    download(soar, remote).catch(unlessAbsent),
  ]);
  const nodes = editor && nodesIn(editor);
  const exported = item?.kind === "playbook" ? Object.keys(item.playbook.coa.data.nodes).length : undefined;
  return {
    playbook_id: remote.id,
    coa_endpoint_available: editor !== undefined,
    coa_graph_extractable: Boolean(nodes),
    export_fallback_available: item !== undefined,
    python_source: remote.row.python ? "rest" : editor?.python ? "coa" : item ? "export" : "none",
    validation_method: "passed_validation" in remote.row ? "passed_validation and soarctl check" : "soarctl check",
    node_count: exported ?? nodes ?? null,
  };
}

function nodesIn(record: Fields): number | undefined {
  const { coa, data, coa_data } = record;
  const stored = typeof coa_data === "string" && coa_data.startsWith("{") ? JSON.parse(coa_data) : coa_data;
  const counts = [isObject(coa) && coa.data, data, stored, record].map(
    (graph) => Object.keys((isObject(graph) && graph.nodes) || {}).length,
  );
  return counts.find(Boolean);
}

export async function probeFunctionEndpoints(soar: SoarClient) {
  const [listing, repositories] = await Promise.all([
    soar.page("custom_function", NEWEST_FIRST, 1).catch(unlessAbsent),
    soar.all("scm").catch(unlessAbsent),
  ]);
  const path = listing?.rows[0] && `custom_function/${listing.rows[0].id}`;
  const [record, archive] = path
    ? await Promise.all([soar.get(path).catch(unlessAbsent), soar.archive(`${path}/export`).catch(unlessAbsent)])
    : [];
  const probed = (found: unknown) => (path ? Boolean(found) : null);
  const writable = repositories?.filter(({ read_only }) => !read_only);
  const namesOf = (rows: Row[] | undefined) => rows?.map(({ name }) => String(name)) ?? null;
  return {
    list_available: listing !== undefined,
    function_count: listing?.count ?? null,
    detail_available: probed(record),
    source_available: probed(record?.python),
    revision_available: probed(record?.commit_sha),
    export_available: probed(archive),
    writable_repositories: namesOf(writable),
    draft_repositories: namesOf(
      writable?.filter(({ id }) => soar.settings.custom_function_write_scm_ids.includes(String(id))),
    ),
    // Only a write would tell.
    write_permitted: null,
  };
}
