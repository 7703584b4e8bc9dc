// Every reading tool, tried on whatever the instance holds.
import * as z from "zod";
import { probeGraphs } from "./graphs.ts";
import { anyList, anyObject, flag, listOf, naming, number, type Probe, row, text } from "./probe.ts";

const named = row({ name: text });
const runStatus = z.enum(["pending", "running", "success", "failed", "cancelled"]);

/** The first row of a list. */
async function first<Item extends z.ZodType>(probe: Probe, tool: string, item: Item, input: object | undefined = {}) {
  return (await probe(tool, { ...input }, listOf(item)))?.data[0];
}

export async function probeReads(probe: Probe): Promise<void> {
  for (const part of [system, cases, content, probeGraphs, apps, runs, people]) await part(probe);
}

async function system(probe: Probe): Promise<void> {
  await probe(
    "soar_system_info",
    {},
    z.object({ reachable: z.literal(true), version: text.regex(/^\d+(\.\d+){3}$/), time_zone: text }),
  );
  const settings = await probe("soar_get_system_settings", {}, z.object({ sections: z.array(text).min(1) }));
  await probe(
    "soar_get_system_settings",
    settings && { section: "company_info" },
    z.object({ company_info_settings: anyObject }),
  );
  await probe("soar_get_license", {}, z.object({ status: text, license_info: anyObject }));
  await probe("soar_get_system_health", {}, z.object({ status: z.object({ decided: text }), services: anyObject }));
  await first(probe, "soar_list_cluster_nodes", named);
  await first(probe, "soar_list_feature_flags", z.object({ name: text, enabled: flag }));
  await first(probe, "soar_list_ingestion_status", z.object({ status: text, container_label: text.nullable() }));
  await first(probe, "soar_list_container_statuses", row({ name: text, disabled: flag }));
  await first(probe, "soar_list_severities", z.object({ name: text, is_default: flag }));
  await first(probe, "soar_list_custom_fields", z.object({ name: text }));
  await first(probe, "soar_list_cef_fields", row({ name: text, data_type: anyList.nullable() }));
  const workbook = await first(probe, "soar_list_workbooks", named);
  await probe(
    "soar_get_workbook",
    naming("workbook_ref", workbook),
    row({ phases: z.array(row({ name: text, tasks: z.array(named) })) }),
  );
  const list = await first(probe, "soar_list_custom_lists", named);
  await probe("soar_get_custom_list", naming("list_ref", list), row({ name: text, content: z.array(anyList) }));
}

async function cases(probe: Probe): Promise<void> {
  const shape = row({
    name: text,
    label: text,
    status: text,
    severity: text,
    owner: number.nullable(),
    artifact_count: number,
    tags: anyList,
    custom_fields: anyObject,
  });
  const containers = (await probe("soar_list_containers", { page_size: 100 }, listOf(shape)))?.data;
  const container = containers?.findLast(({ artifact_count }) => artifact_count > 0) ?? containers?.[0];
  const alike = container && { label: container.label, status: container.status, severity: container.severity };
  await probe(
    "soar_list_containers",
    alike,
    z.object({ data: z.array(z.object({ label: z.literal(container?.label) })).min(1) }),
  );
  const statuses = [...new Set(containers?.map(({ status }) => status))].slice(0, 2);
  await probe(
    "soar_list_containers",
    container && { status: statuses, since: "2000-01-01" },
    z.object({ data: z.array(z.object({ status: z.enum(statuses) })).min(1) }),
  );
  await probe(
    "soar_rest_get",
    { path: "container" },
    z.object({ count: number, num_pages: number, data: anyList.max(10) }),
  );

  const within = naming("container_id", container);
  await probe("soar_get_container", within, shape.extend({ note_count: number }));
  const artifact = row({ container: z.literal(container?.id), cef: anyObject, severity: text });
  const artifacts = await probe("soar_list_artifacts", within, listOf(artifact));
  await probe("soar_get_artifact", naming("artifact_id", artifacts?.data[0]), artifact);
  await probe("soar_list_notes", within, listOf(row({ title: text.nullable(), content: text })));
  await probe("soar_list_comments", within, listOf(row({ comment: text, time: text })));
}

async function content(probe: Probe): Promise<void> {
  await first(probe, "soar_list_repos", row({ name: text, read_only: flag }));
  const playbook = await first(
    probe,
    "soar_list_playbooks",
    row({ name: text, scm: number, _pretty_scm: text, active: flag, labels: anyList }),
  );
  const byName = playbook && { playbook_ref: `${playbook._pretty_scm}/${playbook.name}` };
  const byId = naming("playbook_ref", playbook);
  await probe(
    "soar_get_playbook",
    byName,
    z.object({ id: z.literal(playbook?.id), passed_validation: flag, blocks: z.array(text).min(1) }),
  );
  await probe(
    "soar_list_playbook_blocks",
    byId,
    row({ blocks: z.array(z.object({ name: text, line: number })).min(1) }),
  );
  await probe(
    "soar_get_playbook_source",
    byId && { ...byId, block: "on_start" },
    z.object({ source: text.includes("def on_start(") }),
  );
  await probe("soar_list_playbook_runs", byName, listOf(row({ playbook: number })));

  const found = await first(
    probe,
    "soar_list_custom_functions",
    row({ name: text, draft_mode: flag, commit_sha: text.nullable() }),
  );
  await probe(
    "soar_get_custom_function",
    naming("function_ref", found),
    row({ scm_id: number, python: text, inputs: anyList, outputs: anyList }),
  );
}

async function apps(probe: Probe): Promise<void> {
  const app = await first(probe, "soar_list_apps", row({ name: text, appid: text, app_version: text }));
  const shape = row({
    action: text,
    type: text,
    parameters: anyObject,
    output: z.array(z.object({ data_path: text })),
  });
  const action = (await probe("soar_list_app_actions", naming("app_ref", app), listOf(shape)))?.data[0];
  const ofApp = action && { app_ref: app?.id, action_name: action.action };
  await probe("soar_get_app_action", ofApp, shape.extend({ id: z.literal(action?.id) }));
  await probe("soar_get_action_schema", ofApp, z.object({ data: z.array(shape).min(1) }));
  const asset = await first(probe, "soar_list_assets", row({ name: text, app: number.nullable() }));
  await probe("soar_get_asset", naming("asset_ref", asset), row({ name: text, configuration: anyObject }));
}

async function runs(probe: Probe): Promise<void> {
  const shape = row({ playbook: number, container: number.nullable(), status: runStatus, start_time: text });
  const run = naming("run_id", await first(probe, "soar_list_playbook_runs", shape, { status: "success" }));
  const ended = z.object({ status: z.literal("success"), finished: z.literal(true) });
  await probe("soar_get_playbook_run", run, shape.extend({ _pretty_playbook: text }));
  await probe(
    "soar_get_playbook_run_log",
    run,
    z.object({ lines: z.array(z.object({ time: text.regex(/^\d{4}-/), message: text })) }),
  );
  await probe("soar_wait_for_playbook_run", run, ended);

  const action = row({ action: text, name: text, status: runStatus, playbook_run: number.nullable() });
  const actionRun = naming("run_id", await first(probe, "soar_list_action_runs", action, { status: "success" }));
  await probe(
    "soar_get_action_run",
    actionRun,
    z.object({ action_run: action, app_runs: z.array(row({ status: text, result_data: anyList.nullable() })) }),
  );
  await probe("soar_wait_for_action_run", actionRun, ended);

  // A limited scope counts on SOAR to filter runs by their containers.
  for (const field of ["label", "severity"]) {
    const params = { [`_filter_container__${field}__in`]: ["soarctl has none"] };
    await probe(
      "soar_rest_get",
      { path: "playbook_run", params },
      z.object({ count: z.literal(0, `the filter on a container's ${field} was ignored`) }),
    );
  }
}

async function people(probe: Probe): Promise<void> {
  const user = await first(probe, "soar_list_users", row({ username: text, type: text }));
  await probe(
    "soar_get_user",
    user && { user_ref: user.username },
    z.object({ id: z.literal(user?.id), is_active: flag }),
  );
  const role = await first(probe, "soar_list_roles", row({ name: text, immutable: flag }));
  await probe(
    "soar_get_role",
    naming("role_ref", role),
    row({ permissions: z.array(z.object({ name: text, view: z.enum(["allow", "deny"]) })) }),
  );
}
