// The tools of deslicer/mcp-for-splunk and of Splunk's own MCP server, and what their arguments carry.

export interface ToolFacts {
  /** `runs` it now, `stores` it, holds it somewhere inside a document, or runs one that is `saved` under a name. */
  search?: "runs" | "stores" | "nested" | "saved";
  /** The server pastes its arguments into SPL unchecked. */
  pastes?: true;
  /** It searches every index, and cannot be told otherwise. */
  readsAllIndexes?: true;
  /** The argument that names a lookup or a KV store collection. */
  lookup?: string;
  /** It reads a search job by its id. */
  readsJob?: true;
  changes?: true;
}

const prefixed = (prefix: string, names: string) => names.split(/\s+/).map((name) => prefix + name);

export const READ_TOOLS = [
  ...prefixed("", "me user_agent_info discover_splunk_docs workflow_requirements"),
  ...prefixed(
    "list_",
    `indexes sources sourcetypes saved_searches alert_actions triggered_alerts dashboards lookup_files
    lookup_definitions kvstore_collections apps config_files spl_commands cim_data_models admin_topics
    troubleshooting_topics available_topics dashboard_studio_topics workflows`,
  ),
  ...prefixed(
    "get_",
    `metadata saved_search_details search_job_info search_job_results dashboard_definition kvstore_data configurations
    config_spec splunk_documentation spl_reference splunk_cheat_sheet cim_reference admin_guide troubleshooting_guide
    studio_topic executed_workflows`,
  ),
  ...prefixed(
    "splunk_get_",
    "info indexes index_info metadata user_info knowledge_objects query_results kv_store_collections",
  ),
  ...prefixed("saia_", "generate_spl explain_spl optimize_spl ask_splunk_question"),
];

export const SEARCH_TOOLS = [
  "run_splunk_search",
  "run_oneshot_search",
  "splunk_run_query",
  "run_splunk_query",
  "splunk_submit_query",
];
export const OPERATOR_TOOLS = ["list_users", "get_splunk_health", "splunk_get_user_list"];
/** Only Splunk's own server has it. */
export const USER_INFO_TOOL = "splunk_get_user_info";

const AUTHORING: Record<string, ToolFacts> = {
  create_saved_search: { search: "stores", changes: true },
  update_saved_search: { search: "stores", changes: true },
  create_alert: { search: "stores", changes: true },
  update_alert: { search: "stores", changes: true },
  create_dashboard: { search: "nested", changes: true },
  workflow_builder: { search: "nested", changes: true },
  create_kvstore_collection: { changes: true },
  execute_saved_search: { search: "saved" },
  splunk_run_saved_search: { search: "saved" },
};
export const AUTHORING_TOOLS = Object.keys(AUTHORING);

export const ADMIN_TOOLS = [
  "delete_saved_search",
  "delete_alert",
  "create_config",
  "manage_apps",
  "enhance_tool_description",
  "sentry_test",
];

const each = (names: string[], facts: ToolFacts) => names.map((name) => [name, facts] as const);

/** A later row replaces an earlier one. */
export const TOOLS: ReadonlyMap<string, ToolFacts> = new Map([
  ...each([...READ_TOOLS, ...OPERATOR_TOOLS], {}),
  ...each(SEARCH_TOOLS, { search: "runs" }),
  ...each(ADMIN_TOOLS, { changes: true }),
  ...Object.entries(AUTHORING),
  ...each(["get_metadata", "splunk_get_metadata", "splunk_get_index_info"], { pastes: true }),
  ...each(["list_sources", "list_sourcetypes"], { readsAllIndexes: true }),
  ...each(["get_search_job_info", "get_search_job_results", "splunk_get_query_results"], { readsJob: true }),
  ["get_kvstore_data", { lookup: "collection" }],
  ["create_config", { search: "nested", changes: true }],
]);
