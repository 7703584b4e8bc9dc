// The tools of soar_mcp_server, as ours. `mcp --names soar_mcp_server` serves them, and the gate adds approve_action.
import type { Alias } from "../../gate/alias.ts";

/**
 * Their name, ours, and their arguments: `theirs:ours`, or one word where both are the same.
 * A star marks one that only their tool requires.
 * A few are ours alone, such as `page`, since our results ask for them.
 */
const TABLE: [theirs: string, ours: string, fields: string, defaults?: Alias["defaults"]][] = [
  ["list_cases", "list_containers", "status severity label owner limit:page_size page", { page_size: 20 }],
  ["search_cases", "list_containers", "query indicator label since until limit:page_size page", { page_size: 20 }],
  ["get_case", "get_container", "case_id:container_id"],
  ["list_artifacts", "list_artifacts", "case_id:container_id artifact_type page", { page_size: 200 }],
  ["get_artifact", "get_artifact", "artifact_id"],
  ["list_case_notes", "list_notes", "case_id:container_id page"],
  ["list_playbooks", "list_playbooks", "name:query category active_only page", { page_size: 200 }],
  ["get_playbook_run", "get_playbook_run", "run_id"],
  ["list_action_runs", "list_action_runs", "case_id:container_id limit:page_size page", { page_size: 20 }],
  ["list_users", "list_users", "role page", { page_size: 200 }],
  ["get_soar_info", "system_info", ""],
  ["list_apps", "list_apps", "name_contains:query limit:page_size page", { page_size: 50 }],
  ["list_assets", "list_assets", "app_id limit:page_size page", { page_size: 50 }],
  ["get_action_schema", "get_action_schema", "app_id:app_ref action_name page", { page_size: 50 }],
  ["list_custom_functions", "list_custom_functions", "name:query scm_id include_drafts page", { page_size: 200 }],
  [
    "get_custom_function",
    "get_custom_function",
    "custom_function_id:function_ref include_source",
    { include_source: false },
  ],
  ["add_case_note", "add_note", "case_id:container_id note:content title", { title: "Note" }],
  ["create_artifact", "add_artifact", "case_id:container_id name artifact_type cef_data:cef label"],
  ["update_case_status", "update_container", "case_id:container_id status*"],
  ["update_case_severity", "update_container", "case_id:container_id severity*"],
  ["update_case_owner", "update_container", "case_id:container_id owner*"],
  ["run_playbook", "run_playbook", "case_id:container_id playbook_id:playbook_ref playbook_name:playbook_ref scope"],
  ["create_container", "create_container", "name label severity", { label: "test", severity: "low" }],
  ["delete_container", "delete_test_container", "container_id confirm"],
  ["export_playbook", "export_playbook", "playbook_id"],
  ["import_playbook", "import_playbook", "archive_b64* scm force"],
  ["resolve_playbook_current_id", "resolve_playbook_current_id", "playbook_id"],
  ["get_playbook_identity_map", "list_playbook_versions", "playbook playbook_id"],
  ["get_playbook_coa_summary", "get_playbook_graph_summary", "playbook_id"],
  ["list_playbook_nodes", "list_playbook_nodes", "playbook_id include_parameters type_filter function_name_contains"],
  ["list_playbook_edges", "list_playbook_edges", "playbook_id edge_from edge_to"],
  ["check_saved_generated_python_drift", "check_playbook_drift", "playbook_id"],
  [
    "check_datapath_selectability",
    "check_datapath",
    "producer_app_id producer_action consumer_app_id consumer_action consumer_parameter datapath",
  ],
  ["diff_playbook_versions", "diff_playbook_versions", "old_id new_id"],
  ["verify_layout_only_change", "verify_layout_only_change", "before_id after_id"],
  ["validate_playbook_bundle", "validate_playbook", "playbook_id"],
  ["check_visual_editor_compat", "check_editor_compat", "playbook_id strict"],
  ["audit_visual_playbook", "audit_playbook", "playbook_id"],
  ["save_playbook_layout_only", "save_playbook_layout", "playbook_id node_positions expected_hash dry_run"],
  [
    "create_custom_function_draft",
    "create_custom_function_draft",
    "name scm_id source commit_message description inputs outputs dry_run",
  ],
  [
    "update_custom_function_draft",
    "update_custom_function_draft",
    "custom_function_id expected_revision source commit_message description inputs outputs dry_run",
  ],
  ["detect_soar_capabilities", "detect_capabilities", "playbook_id"],
  ["detect_custom_function_capabilities", "detect_custom_function_capabilities", ""],
  ["diagnose_soar_mcp_environment", "diagnose", ""],
  ["generate_mcp_client_config", "generate_client_config", ""],
];

export default TABLE.map(([name, ours, fields, defaults]): Alias => {
  const pairs = (fields.match(/[\w:]+/g) ?? []).map((field) => field.split(":"));
  return {
    name,
    operation: `soar_${ours}`,
    arguments: Object.fromEntries(pairs.map(([theirs, own = theirs]) => [theirs, own])),
    required: fields.match(/\w+(?=\*)/g) ?? [],
    defaults,
  };
});
