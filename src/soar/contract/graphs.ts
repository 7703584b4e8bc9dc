// The tools that rest on export archives and on the editor's endpoint.
import * as z from "zod";
import { anyList, flag, listOf, naming, number, type Probe, row, text } from "./probe.ts";

export async function probeGraphs(probe: Probe): Promise<void> {
  const playbooks = (
    await probe("soar_list_playbooks", { page_size: 500 }, listOf(row({ playbook_type: text.nullable() })))
  )?.data;
  // The classic editor, whose playbooks have no graph, cannot make an input playbook.
  const playbook = playbooks?.findLast(({ playbook_type }) => playbook_type === "data") ?? playbooks?.at(-1);
  const one = naming("playbook_id", playbook);
  const isCurrent = z.object({ current_id: z.literal(playbook?.id) });
  await probe(
    "soar_detect_capabilities",
    one,
    z.object({ coa_endpoint_available: z.literal(true), export_fallback_available: z.literal(true) }),
  );
  await probe("soar_resolve_playbook_current_id", one, isCurrent);
  await probe(
    "soar_list_playbook_versions",
    one,
    isCurrent.extend({ versions: z.array(row({ version: number })).min(1) }),
  );
  await probe("soar_get_playbook_graph_summary", one, z.object({ node_count: number.min(2) }));
  await probe("soar_list_playbook_nodes", one, z.object({ nodes: z.array(z.object({ name: text.min(1) })).min(2) }));
  await probe(
    "soar_list_playbook_edges",
    one,
    z.object({ edges: z.array(z.object({ from: text.min(1), to: text.min(1) })) }),
  );
  for (const tool of ["soar_validate_playbook", "soar_check_editor_compat", "soar_audit_playbook"])
    await probe(tool, one, z.object({ status: z.enum(["pass", "warn", "fail"]), findings: anyList }));

  const verdict = (...statuses: string[]) => z.object({ playbooks: z.tuple([z.object({ status: z.enum(statuses) })]) });
  await probe("soar_check_playbook_drift", one, verdict("clean", "drift", "unknown"));
  await probe("soar_diff_playbook_versions", playbook && { old_id: playbook.id, new_id: playbook.id }, verdict("same"));
  await probe(
    "soar_verify_layout_only_change",
    playbook && { before_id: playbook.id, after_id: playbook.id },
    verdict("pass"),
  );
  await probe(
    "soar_detect_custom_function_capabilities",
    {},
    z.object({ list_available: z.literal(true), export_available: flag.nullable() }),
  );
}
