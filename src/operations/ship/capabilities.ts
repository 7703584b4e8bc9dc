// Which of the endpoints that releases disagree on work here. The probes only read.

import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { isObject } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { unlessStatus } from "../../soar/answer.ts";
import { connectSoar, type Fields, type Row, type SoarClient } from "../../soar/client.ts";
import { NEWEST_FIRST } from "../../soar/filters.ts";
import { findRemote } from "../../sources/instance.ts";
import { fetchItem } from "../../sources/item.ts";
import { reference } from "../soar-fields.ts";
import { plain, recordText } from "../soar-text.ts";

/** An answer of any kind tells something. Only bad credentials and a dead connection are failures. */
const unlessAbsent = unlessStatus(200, 400, 403, 404, 405, 500, 501);

export async function playbookCapabilities(soar: SoarClient, wanted: string | number) {
  const remote = await findRemote(soar, "playbook", wanted);
  const [editor, item] = await Promise.all([
    soar.editorRecord(remote.id).catch(unlessAbsent),
    fetchItem(soar, remote).catch(unlessAbsent),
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

async function newest(soar: SoarClient, type: string): Promise<Row | undefined> {
  return (await soar.page(type, NEWEST_FIRST, 1)).rows[0];
}

/** Null is what could not be found out. */
export function capabilitiesText(facts: object, style: Style): string {
  const worded = Object.entries(facts).map(([key, value]) => [key, plain(value ?? "unknown") || "none"]);
  return recordText(Object.fromEntries(worded), style);
}

const forPlaybooks = defineOperation({
  name: "soar_detect_capabilities",
  description: "Probe, on one playbook, where this instance gives a graph, Python and a verdict on validity.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id: reference.optional().describe("Default: the one saved last.") }),
  command: { words: "soar playbook capabilities", positionals: ["playbook_id"], examples: ["", "4"] },
  async run({ playbook_id }, context) {
    const soar = await connectSoar(context);
    const wanted = playbook_id ?? (await newest(soar, "playbook"))?.id;
    return wanted === undefined
      ? { playbook_id: null, note: "There is no playbook to probe with." }
      : playbookCapabilities(soar, wanted);
  },
  text: capabilitiesText,
});

const forFunctions = defineOperation({
  name: "soar_detect_custom_function_capabilities",
  description: "Probe what this instance lets the account read of custom functions, and where drafts may be written.",
  toolset: "graph",
  effect: "read",
  input: z.object({}),
  command: { words: "soar function capabilities", examples: [""] },
  async run(_, context) {
    const soar = await connectSoar(context);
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
  },
  text: capabilitiesText,
});

export default [forPlaybooks, forFunctions];
