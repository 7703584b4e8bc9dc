// The records that the stand-in keeps. A field that is not listed here cannot be stored, filtered or sorted on.

export interface Table {
  /** Separated by spaces. Each is null unless it has a default. */
  fields: string;
  defaults?: Record<string, unknown>;
  /** The table that each foreign key points into. */
  links?: Record<string, string>;
  /** Left out of lists. */
  itemOnly?: string;
  /** Left out of lists, unless `include_expensive` is given. */
  expensive?: string;
  /** Shown, but not known to every release as a field to filter on. */
  unfilterable?: string;
}

const RUN_LINKS = { container: "container", playbook: "playbook", playbook_run: "playbook_run", owner: "ph_user" };

const DEFINITIONS = {
  container: {
    fields: `name label description status severity sensitivity container_type owner owner_name role tags custom_fields data
      artifact_count source_data_identifier hash external_id asset ingest_app tenant kill_chain in_case parent_container
      current_phase workflow_name closing_owner closing_rule_run node_guid version create_time start_time open_time end_time
      due_time close_time container_update_time artifact_update_time`,
    defaults: {
      description: "",
      status: "new",
      severity: "medium",
      sensitivity: "amber",
      container_type: "default",
      tags: [],
      custom_fields: {},
      data: {},
      artifact_count: 0,
      in_case: false,
      version: 1,
    },
    links: { owner: "ph_user", role: "role", asset: "asset" },
    expensive: "data",
  },
  artifact: {
    fields: `container name label type description severity cef cef_types data tags source_data_identifier hash external_id
      owner ingest_app playbook_run kill_chain in_case has_note parent_container parent_artifact version create_time
      update_time start_time end_time`,
    defaults: { label: "event", severity: "medium", cef: {}, cef_types: {}, data: {}, tags: [], version: 1 },
    links: { container: "container", owner: "ph_user" },
    expensive: "data",
  },
  note: {
    fields: "title content note_type note_format author container artifact phase task create_time modified_time",
    defaults: { note_type: "general", note_format: "markdown" },
    links: { container: "container", author: "ph_user" },
  },
  container_comment: {
    fields: "comment container user time create_time mentions",
    defaults: { mentions: [] },
    links: { container: "container", user: "ph_user" },
  },
  playbook: {
    fields: `name description scm category labels tags active disabled draft_mode playbook_type input_spec output_spec version
      create_time python passed_validation playbook_trigger blockly`,
    defaults: { active: false, disabled: false, draft_mode: false, passed_validation: true, blockly: false },
    links: { scm: "scm" },
    itemOnly: "python passed_validation playbook_trigger blockly output_spec",
  },
  custom_function: {
    fields: `name description draft_mode disabled passed_validation commit_sha scm_id python inputs outputs playbooks
      is_read_only python_version version`,
    defaults: {
      description: "",
      draft_mode: true,
      disabled: false,
      passed_validation: false,
      python: "",
      inputs: [],
      outputs: [],
      playbooks: [],
      is_read_only: false,
      python_version: "3",
      version: 1,
    },
    itemOnly: "scm_id python inputs outputs playbooks is_read_only python_version version",
  },
  scm: { fields: "name type uri branch read_only", defaults: { type: "git", branch: "main", read_only: false } },
  playbook_run: {
    fields: `playbook container status message start_time update_time cancelled owner effective_user log_level test_mode
      last_artifact misc inputs outputs parent_run`,
    defaults: { status: "pending", message: "", log_level: 1, test_mode: false },
    links: { ...RUN_LINKS, effective_user: "ph_user" },
  },
  playbook_run_log: { fields: "playbook_run time message message_type" },
  action_run: {
    fields: `action name type status message container playbook playbook_run owner creator cancelled create_time update_time
      close_time due_time`,
    defaults: { status: "pending", message: "" },
    links: RUN_LINKS,
  },
  app_run: {
    fields: `action action_run app app_name app_version asset container playbook_run status message start_time end_time
      effective_user result_summary result_data exception_occured`,
    defaults: { exception_occured: false },
    links: { ...RUN_LINKS, action_run: "action_run", app: "app", asset: "asset" },
    expensive: "result_data",
  },
  approval: {
    fields: "name status action_run responses",
    defaults: { status: "pending", responses: [] },
    links: { action_run: "action_run" },
  },
  custom_function_run: {
    fields: "name playbook_run status message result_data",
    links: { playbook_run: "playbook_run" },
    expensive: "result_data",
  },
  app: {
    fields: `appid name publisher product_name product_vendor app_version python_version description directory disabled
      draft_mode install_status configuration`,
    defaults: {
      publisher: "Example",
      product_vendor: "Example",
      app_version: "1.0.0",
      python_version: "3",
      disabled: false,
      draft_mode: false,
      install_status: "installed",
    },
    itemOnly: "configuration",
    unfilterable: "install_status",
  },
  app_action: { fields: "app action identifier type read_only description parameters output", links: { app: "app" } },
  asset: {
    fields:
      "name description app type tags disabled configuration product_name product_vendor tenants token concurrency_limit",
    defaults: { description: "", tags: [], disabled: false, configuration: {}, tenants: [] },
    links: { app: "app" },
  },
  decided_list: { fields: "name content", itemOnly: "content" },
  ph_user: {
    fields: "username first_name last_name email type is_active roles",
    defaults: { first_name: "", last_name: "", email: "", type: "normal", is_active: true },
    links: { roles: "role" },
  },
  role: {
    fields: "name description immutable disabled permissions",
    defaults: { description: "", immutable: false, disabled: false, permissions: [] },
  },
  cluster_node: { fields: "name status" },
  feature_flag: { fields: "name enabled immutable config", defaults: { immutable: false, config: {} } },
  ingestion_status: {
    fields: "asset app status message container_label start_time end_time",
    links: { asset: "asset", app: "app" },
  },
  container_status: {
    fields: "name disabled is_mutable status_type is_default",
    defaults: { disabled: false, is_mutable: false },
  },
  severity: { fields: "name color is_default disabled order", defaults: { disabled: false } },
  cef: { fields: "name type data_type", defaults: { type: "default" } },
  custom_field: { fields: "name label data_type required container_type" },
  workbook_template: { fields: "name description is_default is_note_required" },
  workbook_phase_template: { fields: "name order template", links: { template: "workbook_template" } },
  workbook_task_template: {
    fields: "name order phase description role",
    links: { phase: "workbook_phase_template", role: "role" },
  },
} satisfies Record<string, Table>;

export type TableName = keyof typeof DEFINITIONS;
export const TABLES: Record<TableName, Table> = DEFINITIONS;

export function words(text = ""): string[] {
  return text.match(/\S+/g) ?? [];
}
