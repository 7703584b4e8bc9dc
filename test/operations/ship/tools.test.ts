import { expect, test } from "vitest";
import { compile } from "../../../src/compile/compile.ts";
import { sealedPair } from "../../../src/compile/pair.ts";
import { save } from "../../../src/sandbox/soar/content.ts";
import { fixture } from "../../support/cli.ts";
import { attended } from "../../support/gate.ts";
import { action, playbook } from "../../support/graphs.ts";
import { shipping } from "../../support/shipping.ts";

const TRIAGE = { playbook_id: 4 };

/** Every tool through a real client, whose person approves what is held. */
async function tools(options?: Parameters<typeof shipping>[0]) {
  const sandbox = await shipping(options);
  const { call, asked } = await attended(
    sandbox.scratch.root,
    ["--mode", "full", "--toolsets", "all", "--workspace", "."],
    sandbox.env,
  );
  async function data(name: string, input: object = {}) {
    const answer = await call(name, { ...input, as_json: true });
    if (answer.isError) throw new Error(answer.text);
    return JSON.parse(answer.data);
  }
  const add = (name: string, stem: string, python = fixture(`${stem}.py`)) =>
    save(sandbox.store, sandbox.store.named("scm", "local"), {
      kind: "playbook",
      name,
      json: fixture(`${stem}.json`),
      python,
    }).id;
  return { ...sandbox, call, data, asked, add };
}

test.each([true, false])("revisions keep their ids, with old ones listed (%s) or not", async (listsSuperseded) => {
  const { data, editThere, store } = await tools({ listsSuperseded });
  editThere("Phishing_Triage", "second");
  save(store, store.named("scm", "team"), {
    kind: "playbook",
    name: "Phishing_Triage",
    json: fixture("playbooks/Host_Isolation.json"),
    python: "x",
  });
  expect(await data("soar_resolve_playbook_current_id", TRIAGE)).toMatchObject({ current_id: 6, is_current: false });
  expect((await data("soar_list_playbook_versions", TRIAGE)).versions).toMatchObject([
    { id: 4 },
    { id: 6, is_current: true },
  ]);
  expect((await data("soar_diff_playbook_versions", { old_id: 4, new_id: 6 })).playbooks).toMatchObject([
    { status: "notes" },
  ]);
  expect((await data("soar_verify_layout_only_change", { before_id: 4, after_id: 6 })).playbooks).toMatchObject([
    { status: "fail" },
  ]);
});

test.each([true, false])(
  "the graph is read whether or not the editor's endpoint has one (%s)",
  async (editorHasGraph) => {
    const { data } = await tools({ editorHasGraph });
    expect(await data("soar_detect_capabilities", TRIAGE)).toMatchObject({
      coa_graph_extractable: editorHasGraph,
      export_fallback_available: true,
      node_count: 12,
    });
    expect(await data("soar_get_playbook_graph_summary", TRIAGE)).toMatchObject({
      node_count: 12,
      edge_count: 13,
      trigger: "artifact_created",
    });
    const filters = { type_filter: "act", function_name_contains: "BLOCK", include_parameters: true };
    expect((await data("soar_list_playbook_nodes", { ...TRIAGE, ...filters })).nodes).toMatchObject([
      {
        name: "block_url",
        app: "Web Proxy",
        assets: ["proxy_prod"],
        parameters: [{ name: "category", value: "phishing" }, { name: "url" }],
      },
    ]);
    expect((await data("soar_list_playbook_edges", { ...TRIAGE, edge_from: "5", edge_to: "close" })).edges).toEqual([
      { from: "is_malicious", to: "close_case", branches: ["harmless"] },
    ]);
  },
);

test("drift, validation, compatibility and the audit tell good from bad, and never pass what they cannot read", async () => {
  const { data, add, store, editThere } = await tools();
  const [drifted, classic] = [add("Drifted", "faulty/drift"), add("Classic", "classic/Close_Duplicates")];
  expect((await data("soar_check_playbook_drift", { playbook_id: drifted })).playbooks).toMatchObject([
    { status: "drift" },
  ]);
  for (const tool of ["soar_validate_playbook", "soar_check_editor_compat", "soar_audit_playbook"]) {
    const verdicts = await Promise.all([4, drifted, classic].map((playbook_id) => data(tool, { playbook_id })));
    expect(verdicts.map(({ status }) => status)).toEqual(["pass", "fail", "unknown"]);
  }
  editThere("Phishing_Triage", "second");
  expect((await data("soar_check_editor_compat", TRIAGE)).status).toBe("warn");
  expect((await data("soar_check_editor_compat", { ...TRIAGE, strict: true })).status).toBe("fail");
  store.get("playbook", 2).passed_validation = false;
  store.named("asset", "edr_prod").disabled = true;
  expect((await data("soar_validate_playbook", { playbook_id: 2 })).findings).toMatchObject([
    { rule: "failed-validation" },
    { rule: "unknown-asset" },
  ]);
});

test("a datapath must exist, and share a type with the parameter", async () => {
  const { data } = await tools();
  const flow = {
    producer_app_id: 3,
    producer_action: "get device",
    consumer_app_id: 1,
    consumer_action: "whois ip",
    consumer_parameter: "ip",
  };
  const paths = [
    undefined,
    "get_device_1:action_result.data.0.ip",
    "action_result.data.*.hostname",
    "action_result.data.*.nope",
    "action_result.message",
  ];
  const verdicts = await Promise.all(paths.map((datapath) => data("soar_check_datapath", { ...flow, datapath })));
  expect(verdicts.map(({ selectable }) => selectable)).toEqual([true, true, false, false, "unknown"]);
  expect(verdicts[0].fitting).toEqual(["action_result.data.*.ip"]);
});

test("saving a layout previews, really writes, and refuses an old revision or another hash", async () => {
  const { data, call, stored, writes } = await tools();
  const move = { ...TRIAGE, node_positions: { block_url: { x: 7, y: 8 }, 2: { x: 1, y: 2 } } };
  expect((await data("soar_save_playbook_layout", move)).saved).toBe(null);
  expect((await call("soar_save_playbook_layout", { ...move, dry_run: false, expected_hash: "other" })).isError).toBe(
    true,
  );
  expect(writes()).toEqual([]);
  expect((await data("soar_save_playbook_layout", { ...move, dry_run: false })).saved).toMatchObject({
    id: 6,
    replaced_id: 4,
  });
  expect(JSON.parse(stored("Phishing_Triage").json).coa.data.nodes).toMatchObject({
    8: { x: 7, y: 8 },
    2: { x: 1, y: 2 },
  });
  expect(stored("Phishing_Triage").python).toBe(fixture("playbooks/Phishing_Triage.py"));
  expect((await call("soar_save_playbook_layout", { ...move, dry_run: false })).text).toContain("the current one is 6");
});

test.each([
  ["playbook", TRIAGE, "Phishing_Triage"],
  ["custom_function", { function_ref: "defang_url" }, "defang_url"],
])("an exported %s imports into another repository, and replaces only when forced", async (type, reference, name) => {
  const { data, call, asked } = await tools();
  const { archive_b64 } = await data(`soar_export_${type}`, reference);
  expect((await call(`soar_import_${type}`, { archive_b64 })).text).toContain("already has");
  expect((await call(`soar_import_${type}`, { archive_b64, scm: "community" })).text).toContain("read-only");
  expect(await data(`soar_import_${type}`, { archive_b64, scm: "team" })).toMatchObject({
    name,
    repository: "team",
    altered: [],
  });
  expect(JSON.stringify(asked)).toContain(`Add team/${name}`);
  expect((await data(`soar_import_${type}`, { archive_b64, force: true })).replaced_id).toBeGreaterThan(0);
});

test("a secret in a playbook reaches the files unaltered, and the assistant in no form", async () => {
  const { data, call, add, scratch, store } = await tools();
  const secret = "Zq8x7Lm2Vt9Rk4Wp6Yb3";
  const python = fixture("playbooks/Host_Isolation.py").replace(
    "    return\n",
    `    password = "${secret}"\n    return\n`,
  );
  const playbook_id = add("Leaky", "playbooks/Host_Isolation", python);
  const answers = await Promise.all([
    call("soar_export_playbook", { playbook_id }),
    call("soar_check_playbook_drift", { playbook_id }),
    call("soar_audit_playbook", { playbook_id }),
    call("playbook_show", { path: "soar:local/Leaky", block: "on_start" }),
    call("playbook_diff", { before: "soar:2", after: `soar:${playbook_id}` }),
    call("playbook_diff", { before: "soar:2", after: `soar:${playbook_id}`, format: "html" }),
  ]);
  expect(answers.map(({ isError, text }) => [Boolean(isError), text.includes(secret)])).toEqual([
    [true, false],
    ...Array(5).fill([false, false]),
  ]);
  const [first, second] = ["1", "2"].map((suffix) => {
    const text = sealedPair(compile(playbook([action("look", "whois domain", "whois", { api_key: secret + suffix })])));
    return save(store, store.named("scm", "local"), { kind: "playbook", name: "Keyed", ...text }).id;
  });
  const changed = await call("soar_diff_playbook_versions", { old_id: first, new_id: second });
  expect([changed.text.includes("api_key"), changed.text.includes(secret)]).toEqual([true, false]);
  await data("soar_pull", { names: ["Leaky"] });
  expect(scratch.read("Leaky.py")).toBe(python);
});

test("an assistant's push waits for a person, who sees the change", async () => {
  const { data, asked, editHere } = await tools({ pulled: true });
  editHere("Host_Isolation", "by the assistant");
  expect((await data("soar_status", { paths: ["pb/Host_Isolation.py"] })).playbooks).toMatchObject([
    { status: "ahead" },
  ]);
  expect((await data("soar_push", { paths: ["pb/Host_Isolation.py"] })).playbooks).toMatchObject([
    { status: "pushed" },
  ]);
  expect(JSON.stringify(asked)).toMatch(/Replace local\/Host_Isolation.*by the assistant/);
});

test("the function probe says what it could not find out", async () => {
  const { data } = await tools();
  expect(await data("soar_detect_custom_function_capabilities")).toMatchObject({
    source_available: true,
    draft_repositories: ["local"],
    write_permitted: null,
  });
});

test("a run is explained: the failed action, the exception, the shut join, the wait", async () => {
  const { data, store, editThere } = await tools();
  editThere("Phishing_Triage", "saved since");
  store.named("asset", "proxy_prod").disabled = true;
  const [fine, failed, raised, shut, waiting] = await Promise.all(
    [1, 2, 3, 4, 5].map((run_id) => data("soar_explain_run", { run_id })),
  );
  expect([fine.problems, fine.path.length, fine.run.playbook_id]).toEqual([[], 11, 4]);
  expect(failed.problems).toMatchObject([
    {
      kind: "action-failed",
      block: "block_url",
      code: expect.stringContaining('phantom.act("block url"'),
      log: ["block_url() called", expect.stringContaining("1 action failed")],
      actions: [{ assets: [{ asset: "proxy_prod", status: "failed" }] }],
      findings: [{ rule: "unknown-asset" }],
    },
  ]);
  expect(raised.problems).toMatchObject([{ kind: "exception", block: "judge_scores", line: 190 }]);
  expect(shut.problems).toMatchObject([
    { kind: "join-never-opened", block: "is_malicious", message: expect.stringContaining("look_up_domain") },
  ]);
  expect(waiting.problems).toMatchObject([{ kind: "action-pending", block: "ask_analyst" }]);
});

test("a run outside the caller's labels looks like one that does not exist", async () => {
  const { mcp } = await shipping();
  const { call } = await mcp([], { SOAR_MCP_ALLOWED_LABELS: "endpoint" });
  const [hidden, absent, own] = await Promise.all([2, 99, 6].map((run_id) => call("soar_explain_run", { run_id })));
  expect(hidden.text).toBe(absent.text.replace("99", "2"));
  expect(own.text).toContain("isolate_host");
});
