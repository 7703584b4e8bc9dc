import { expect, test } from "vitest";
import { type ProbeResult, prober } from "../../src/soar/contract/probe.ts";
import { probeReads } from "../../src/soar/contract/reads.ts";
import { probeWrites } from "../../src/soar/contract/writes.ts";
import { startSandbox } from "../support/sandbox.ts";
import { EVERYTHING, startSession } from "./session.ts";

const has = (text: string) => expect.stringContaining(text);
const every = (status: string) => ({
  playbooks: expect.arrayContaining([expect.objectContaining({ name: "Host_Isolation", status })]),
});
const PASTEABLE = { payload: expect.stringMatching(/^[\w+/=]{100,}$/) };

/** What the contract check leaves out, since it cannot be undone on a real instance or never reaches one. */
const BEYOND_THE_CHECK: [tool: string, input: object | ((results: any) => object), expected: object][] = [
  [
    "soar_run_playbook",
    { playbook_ref: "Url_Reputation", container_id: 1, inputs: { url: "x" }, wait: 10 },
    { id: 11, status: "success" },
  ],
  [
    "soar_run_action",
    { action: "whois ip", asset: "whois", container_id: 1, parameters: { ip: "192.0.2.1" }, wait: 10 },
    { status: "success" },
  ],
  ["soar_record_test", { container: 1 }, { status: "written" }],
  ["soar_cancel_action_run", { run_id: 16 }, { status: "cancelled" }],
  ["soar_cancel_playbook_run", { run_id: 5 }, { status: "cancelled" }],
  ["soar_activate_playbook", { playbook_ref: "Host_Isolation" }, { active: true }],
  ["soar_deactivate_playbook", { playbook_ref: "Host_Isolation", cancel_runs: true }, { active: false }],
  ["soar_sync_repo", { repo_ref: "team" }, { id: 3, changes: [] }],
  ["soar_create_role", { name: "Auditor", permissions: { containers: { view: "allow" } } }, { id: 6 }],
  ["soar_update_role", { role_ref: "Auditor", name: "Reader" }, { message: has("role 6 (Reader)") }],
  ["soar_delete_role", { role_ref: 6, confirm_name: " Reader " }, { id: 6 }],
  ["soar_create_container", { name: "Trial", label: "test" }, { id: 17 }],
  ["soar_delete_test_container", { container_id: 17 }, { id: 17 }],
  [
    "soar_create_custom_function_draft",
    {
      name: "trim",
      scm_id: 2,
      inputs: [{ name: "text" }],
      source: "def trim(text=None, **kwargs):\n    return {}\n",
      commit_message: "Add",
      dry_run: false,
    },
    { id: 2 },
  ],
  [
    "soar_update_custom_function_draft",
    (results) => ({
      custom_function_id: 2,
      expected_revision: results.soar_create_custom_function_draft.revision,
      description: "Trims.",
      dry_run: false,
    }),
    { id: 2, dry_run: false },
  ],
  [
    "soar_explain_run",
    { run_id: 4 },
    { problems: expect.arrayContaining([expect.objectContaining({ kind: "join-never-opened" })]) },
  ],
  [
    "soar_check_datapath",
    {
      producer_app_id: 3,
      producer_action: "get device",
      consumer_app_id: 1,
      consumer_action: "whois ip",
      consumer_parameter: "ip",
    },
    { selectable: true },
  ],
  ["soar_diagnose", {}, { ok: true }],
  [
    "soar_generate_client_config",
    {},
    { clients: expect.arrayContaining([expect.objectContaining({ client: "cursor" })]) },
  ],
  ["soar_pull", {}, every("written")],
  ["soar_status", {}, every("same")],
  ["soar_push", {}, every("unchanged")],
  ["soar_save_catalogue", {}, { counts: { assets: 8 } }],
  [
    "soar_save_playbook_layout",
    { playbook_id: 2, node_positions: { 2: { x: 20, y: 180 } }, dry_run: false },
    { saved: { id: 6 } },
  ],
  ["soar_diff_playbook_versions", { old_id: 2, new_id: 6 }, { playbooks: [{ status: "layout" }] }],
  ["soar_export_playbook", { playbook_id: 5 }, { name: "Url_Reputation" }],
  [
    "soar_import_playbook",
    (results) => ({ archive_b64: results.soar_export_playbook.archive_b64, scm: "team" }),
    { id: 7 },
  ],
  ["soar_export_custom_function", { function_ref: 1 }, { name: "defang_url" }],
  [
    "soar_import_custom_function",
    (results) => ({ archive_b64: results.soar_export_custom_function.archive_b64, scm: "team" }),
    { id: 3 },
  ],
  ["soar_build_code_block", { name: "tidy", user_code: "x = 1" }, PASTEABLE],
  [
    "soar_build_action_block",
    {
      name: "look",
      action_name: "whois ip",
      connector: "WHOIS",
      connector_id: "1",
      connector_configs: ["whois"],
      parameters: { ip: "192.0.2.1" },
    },
    PASTEABLE,
  ],
  [
    "soar_build_decision_block",
    { name: "is bad", comparisons: [{ op: "==", param: "container:severity", value: "high" }] },
    PASTEABLE,
  ],
  ["soar_build_format_block", { name: "say", template: "{0}", parameters: ["container:name"] }, PASTEABLE],
  [
    "soar_build_custom_function_block",
    { name: "defang", cf_name: "defang_url", cf_repo: "local", fields: [{ name: "url" }], values: { url: "x" } },
    PASTEABLE,
  ],
  [
    "soar_build_playbook_block",
    { playbook_name: "Url_Reputation", repo_id: "2", repo_name: "local", inputs: { url: ["container:name"] } },
    PASTEABLE,
  ],
  [
    "soar_decode_vpe_block",
    (results) => ({ payload: results.soar_build_format_block.payload, summary_only: false }),
    { coa_data: expect.any(Object) },
  ],
  ["soar_encode_vpe_block", (results) => ({ envelope: results.soar_decode_vpe_block }), PASTEABLE],
];

test("a real MCP client calls every SOAR tool, and each answers as the contract says", async () => {
  const { data, soarTools, called } = await startSession([...EVERYTHING, "--workspace", "."]);
  const probed: ProbeResult[] = [];
  const probe = prober(data, probed);
  await probeReads(probe);
  expect(await probeWrites(probe, "test", "mcp_")).toEqual([]);
  expect(probed.filter(({ status }) => status !== "same")).toEqual([]);

  const results = {};
  for (const [tool, input, expected] of BEYOND_THE_CHECK) {
    results[tool] = await data(tool, typeof input === "function" ? input(results) : input);
    expect.soft([tool, results[tool]]).toMatchObject([tool, expected]);
  }
  expect((await soarTools()).map(({ name }) => name).filter((name) => !called.has(name))).toEqual([]);
}, 60_000);

test("the contract check only reads, unless asked, and reports what differs", async () => {
  const { run, store, writes } = await startSandbox();
  expect(await run(["soar", "contract", "check"])).toMatchObject({ code: 0, stdout: has("differs: 0, skipped: 0") });
  store.get("playbook_run", 6).start_time = 1772611200;
  const { code, stdout } = await run(["soar", "contract", "check"]);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/differs {2}soar_list_playbook_runs {2}data\.\*\.start_time: .*expected string/),
  ]);
  expect((await run(["soar", "contract", "check", "--writes"])).stderr).toContain("--yes");
  expect(writes()).toEqual([]);
}, 60_000);

test("with --writes it leaves nothing behind, even if a creation's answer is lost, or says what it left", async () => {
  const { json, store, fail } = await startSandbox();
  const state = () =>
    JSON.stringify(
      (["container", "artifact", "note", "container_comment", "decided_list"] as const).map((type) => store.rows(type)),
    );
  const before = state();
  const check = ["soar", "contract", "check", "--writes", "--yes"];
  expect((await json(check)).code).toBe(0);
  fail(/POST \/rest\/container$/, { response: "drop", afterEffect: true });
  expect(await json(check)).toMatchObject({ code: 1, result: { left_behind: [] } });
  expect(state()).toBe(before);
  const { result } = await json(check, { SPLUNK_SOAR_API: "sandbox-automation-token" });
  expect(result.left_behind).toEqual([`the container ${store.rows("container").at(-1).name}`]);
}, 60_000);
