/** The functions of `phantom.rules`, deprecated ones included. SOAR has more than it documents, so this cannot be complete. */
export const PHANTOM_FUNCTIONS = new Set(
  `act actions_done add_artifact add_attachment add_list add_note add_tags add_task add_workbook address_in_network assign
  attacker_ips build_phantom_rest_url check_list clear_data clear_object close collect collect2 collect_from_contains comment
  completed concatenate condition create_container custom_function datastore_add datastore_delete datastore_get
  datastore_present datastore_set debug decision delete_artifact delete_from_list delete_pin discontinue error format
  get_action_info get_action_results get_apps get_asset_names get_assets get_base_url get_block_result get_cef_data
  get_child_playbook_action_results get_child_playbook_results get_container get_current_container_id_ get_custom_function_results
  get_data get_default_rest_headers get_effective_user get_extra_data get_filtered_data get_format_data get_list get_notes
  get_object get_parent_handle get_phantom_home get_phase get_playbook_info get_raw_data get_rest_base_url get_run_data
  get_successful_action_results_v2 get_summary get_tags get_tasks get_vault_file get_vault_file_info get_vault_item_info
  html_file_to_pdf html_string_to_pdf LoopState merge parse_errors parse_results parse_success pin playbook playbook_block
  print_errors promote prompt prompt2 remove_list remove_tags render_template save_artifact save_block_result save_data
  save_object save_playbook_output_data save_run_data set_action_limit set_duetime set_label set_list set_owner
  set_parent_handle set_phase set_sensitivity set_severity set_status task update update_pin valid_ip valid_net vault_add
  vault_delete vault_info victim_ips`.split(/\s+/),
);

/** The parameters, in order, of the functions whose arguments name something: a block, an asset, a callee, a label or a key. */
export const PARAMETERS = new Map(
  Object.entries({
    act: "action parameters assets tags callback reviewer handle start_time name",
    playbook: "playbook container handle show_debug callback name inherit_scope inputs",
    custom_function: "custom_function parameters callback name",
    prompt2: "user respond_in_mins callback response_types message parameters name",
    completed: "action_names playbook_names custom_function_names",
    actions_done: "action_names",
    format: "container template parameters scope filter_artifact_ids name",
    get_format_data: "name",
    get_run_data: "key",
    save_run_data: "value key",
    get_block_result: "key",
    save_block_result: "key value",
    set_label: "container label",
  }).map(([name, parameters]) => [name, parameters.split(" ")]),
);

const UNDER_A_NAME =
  "act playbook custom_function prompt prompt2 task format get_format_data condition decision get_filtered_data".split(
    " ",
  );
const BY_KEY = "get_run_data save_run_data get_block_result save_block_result".split(" ");

/** The parameters of a function that take a block's name, a key that starts with it, or a list of names. */
export function blockArgumentsOf(api: string): string[] {
  if (UNDER_A_NAME.includes(api)) return ["name"];
  if (BY_KEY.includes(api)) return ["key"];
  return [
    "action_name",
    "custom_function_name",
    "action_names",
    "playbook_names",
    "custom_function_names",
    "code_names",
  ];
}
