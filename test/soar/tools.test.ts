import { expect, test } from "vitest";
import { save } from "../../src/sandbox/soar/content.ts";
import { bundledContent } from "../../src/sandbox/soar/seed/content.ts";
import { EVERYTHING, startSession } from "./session.ts";

const ids = ({ data }) => data.map(({ id }) => id);
const PHISHING = bundledContent().find(({ name }) => name === "Phishing_Triage");

test("lists filter on the server, page, and say how much there is", async () => {
  const { data, text, store } = await startSession(EVERYTHING, { SOAR_MCP_MAX_PAGE_SIZE: "4" });
  store.add("container", { name: 'Odd "quoted" \\ naïve & 100%', label: "events" });
  const found: [string, object, number[]][] = [
    ["soar_list_containers", { query: '"QUOTED" \\ naïve & 100%' }, [16]],
    ["soar_list_containers", { status: "Open", severity: "medium", owner: "analyst", tag: "phishing", label: "" }, [1]],
    ["soar_list_containers", { page_size: 999, page: 1 }, [12, 11, 10, 9]],
    ["soar_list_containers", { page_size: -1 }, [16]],
    ["soar_list_artifacts", { container_id: 1, artifact_type: "URL" }, [2]],
    ["soar_list_playbooks", { label: "endpoint" }, [1, 2, 3, 5]],
    ["soar_list_playbooks", { category: "phishing" }, [4]],
    ["soar_list_playbooks", { active_only: true }, []],
    ["soar_list_playbook_runs", { playbook_ref: "Phishing_Triage", status: "failed" }, [2]],
    ["soar_list_action_runs", { container_id: 1, status: "failed" }, [8]],
    ["soar_list_apps", { query: "gateway" }, [2]],
    ["soar_list_apps", { query: "ticketing" }, []],
    ["soar_list_assets", { app_id: 3, query: "dev" }, [5]],
    ["soar_list_users", { role: "admin" }, [1, 2]],
    ["soar_list_custom_functions", { scm_id: 3 }, []],
    ["soar_list_cef_fields", { query: "hash" }, [4]],
  ];
  for (const [tool, input, expected] of found)
    expect([tool, input, ids(await data(tool, input))]).toEqual([tool, input, expected]);
  expect(await text("soar_list_containers", { label: "events" })).toMatch(
    /^ID +NAME +LABEL.*4 of 13 shown\. The next page is 1\.$/s,
  );
  expect(await text("soar_list_artifacts", { container_id: 2 })).toContain("CurrentVersion");
});

test("a name resolves only when exactly one thing has it", async () => {
  const { data, error, store, writes } = await startSession();
  expect(await error("soar_replace_custom_list", { list_ref: "blocked", rows: [] })).toContain(
    "blocked_domains (id 1)",
  );
  expect((await data("soar_get_playbook", { playbook_ref: "phishing_triage" })).id).toBe(4);

  const revision = save(store, store.named("scm", "local"), PHISHING).id;
  expect((await data("soar_get_playbook", { playbook_ref: "Phishing_Triage" })).id).toBe(revision);
  expect((await data("soar_get_playbook", { playbook_ref: "4" })).id).toBe(4);
  expect((await data("soar_list_playbook_runs", { playbook_ref: "Phishing_Triage" })).count).toBe(4);
  expect(await error("soar_run_playbook", { playbook_ref: 4, container_id: 1 })).toContain(
    `current one is ${revision}`,
  );

  const twin = save(store, store.named("scm", "team"), PHISHING).id;
  expect(await error("soar_run_playbook", { playbook_ref: "Phishing_Triage", container_id: 1 })).toContain(
    `local/Phishing_Triage (id ${revision}), team/Phishing_Triage (id ${twin})`,
  );
  expect((await data("soar_get_playbook", { playbook_ref: "team/Phishing_Triage" })).id).toBe(twin);
  expect(await error("soar_get_playbook_source", { playbook_ref: 4, block: "malicious" })).toContain(
    "join_is_malicious, is_malicious",
  );
  expect(writes()).toEqual([]);
});

test("a log is filtered before its tail is taken, and an empty one gives the run's status", async () => {
  const { data, text, store } = await startSession();
  expect(await data("soar_get_playbook_run_log", { run_id: 1, contains: "JOIN_", limit: 1 })).toMatchObject({
    count: 2,
    lines: [{ message: "join_is_malicious() called" }],
  });
  const { id } = store.add("playbook_run", { playbook: 4, container: 1 });
  expect(await text("soar_get_playbook_run_log", { run_id: id })).toContain("status is pending");
});

test("an update keeps what it was not given, and is read back", async () => {
  const { data, error, store, fail } = await startSession();
  await data("soar_update_container", {
    container_id: 1,
    owner: "commander",
    status: "Closed",
    custom_fields: { ticket: "T-1" },
  });
  expect(store.get("container", 1)).toMatchObject({
    owner: 5,
    status: "closed",
    custom_fields: { region: "eu", ticket: "T-1" },
  });
  await data("soar_update_container", { container_id: 1, owner: "", tags: [] });
  expect(store.get("container", 1)).toMatchObject({ owner: null, tags: [] });
  await data("soar_update_artifact", { artifact_id: 1, cef: { fromEmail: null, message: "<b>x</b>" } });
  expect(store.get("artifact", 1).cef).toEqual({ sourceAddress: "203.0.113.66", message: "<b>x</b>" });
  await data("soar_update_role", { role_ref: "Email Analyst", permissions: { containers: { view: "allow" } } });
  expect(store.get("role", 5).permissions).toMatchObject([
    { extra: "email" },
    { name: "containers", view: "allow", edit: "deny" },
  ]);

  fail(/POST/, { response: { json: { success: true } }, times: 99 });
  const ignored = {
    soar_update_container: { container_id: 1, severity: "high" },
    soar_update_artifact: { artifact_id: 1, name: "Other" },
    soar_append_to_custom_list: { list_ref: 1, row: ["files.example"] },
    soar_update_custom_list_row: { list_ref: 1, row_index: 0, row: ["x"] },
    soar_replace_custom_list: { list_ref: 1, rows: [] },
    soar_update_role: { role_ref: 5, permissions: { apps: { view: "allow" } } },
    soar_activate_playbook: { playbook_ref: 4 },
    soar_update_custom_function_draft: {
      custom_function_id: 1,
      expected_revision: store.get("custom_function", 1).commit_sha,
      description: "x",
      dry_run: false,
    },
  };
  for (const [tool, input] of Object.entries(ignored))
    expect(await error(tool, input)).toContain("SOAR reported success, but");
});

test("a mistaken change is refused before anything is sent", async () => {
  const { error, writes } = await startSession();
  const mistakes: [string, object, string | RegExp][] = [
    [
      "soar_delete_container",
      { container_id: 2, confirm_name: "malware on fin-laptop-07" },
      /^(?!.*Malware).*nothing was deleted/,
    ],
    ["soar_delete_custom_list", { list_ref: 1, confirm_name: "x" }, /^(?!.*blocked).*nothing was deleted/],
    ["soar_delete_role", { role_ref: "Observer", confirm_name: "Observer" }, "built in"],
    ["soar_create_role", { name: "x", permissions: { cases: { view: "allow" } } }, "cases"],
    ["soar_update_container", { container_id: 1 }, "Nothing to change"],
    ["soar_update_container", { container_id: 1, status: "resolved" }, "closed, new, open"],
    ["soar_update_container", { container_id: 1, owner: "anal" }, "analyst (id 4)"],
    ["soar_update_custom_list_row", { list_ref: 1, row_index: 3, row: ["x"] }, "it has 3 rows"],
    ["soar_run_playbook", { playbook_ref: 5, container_id: 1, inputs: { uri: "x" } }, 'Did you mean "url"'],
    ["soar_run_action", { action: "whois", asset: "whois", container_id: 1 }, "whois domain, whois ip"],
    ["soar_run_action", { action: "whois ip", asset: "whois", container_id: 1 }, 'needs the parameter "ip"'],
    ["soar_cancel_playbook_run", { run_id: 1 }, "nothing to cancel"],
    ["soar_delete_test_container", { container_id: 1 }, 'the label "test"'],
  ];
  for (const [tool, input, message] of mistakes) expect(await error(tool, input)).toMatch(message);
  expect(writes()).toEqual([]);
});

test("a run is started once, even if waiting for it fails", async () => {
  const { data, fail, writes, asked } = await startSession();
  fail(/GET \/rest\/playbook_run\//, { response: { status: 500, json: { failed: true } } });
  expect(await data("soar_run_playbook", { playbook_ref: "Host_Isolation", container_id: 2, wait: 5 })).toMatchObject({
    id: 11,
    status: "unknown",
  });
  expect(writes()).toEqual(["POST /rest/playbook_run"]);
  expect(asked.join()).toMatch(/Host_Isolation.*contain/s);
  expect(await data("soar_wait_for_playbook_run", { run_id: 5, timeout: 0.1 })).toMatchObject({
    status: "running",
    finished: false,
  });
});

test("a draft is a dry run by default, never publishes, and never overwrites newer work", async () => {
  const { data, text, error, store, writes } = await startSession(EVERYTHING, {
    SOAR_MCP_CUSTOM_FUNCTION_WRITE_SCM_IDS: "1,2",
  });
  const source = "def defang_url(url=None, **kwargs):\n    return {}\n";
  const published = { ...store.get("custom_function", 1) };
  const change = { custom_function_id: 1, expected_revision: published.commit_sha, source, commit_message: "Simplify" };
  expect(await text("soar_update_custom_function_draft", change)).toMatch(/^(?!.*def defang).*source_sha256.*dry run/s);
  expect(await error("soar_update_custom_function_draft", { ...change, commit_message: undefined })).toContain(
    "commit_message",
  );
  expect(await error("soar_update_custom_function_draft", { ...change, expected_revision: "old" })).toContain(
    "REVISION_CONFLICT",
  );
  expect(await error("soar_update_custom_function_draft", { ...change, draft_mode: false })).toContain("draft_mode");
  expect(await error("soar_create_custom_function_draft", { name: "f", scm_id: 3 })).toContain(
    "WRITE_REPO_NOT_ALLOWED",
  );
  expect(await error("soar_create_custom_function_draft", { name: "f", scm_id: 1 })).toContain("CF_READ_ONLY");
  expect(writes()).toEqual([]);

  const { id } = await data("soar_update_custom_function_draft", { ...change, dry_run: false });
  expect([store.get("custom_function", 1), store.get("custom_function", id)]).toMatchObject([
    published,
    { draft_mode: true, python: source },
  ]);
  expect(await error("soar_update_custom_function_draft", { ...change, dry_run: false })).toContain(
    `function ${id} at revision`,
  );
  expect(ids(await data("soar_list_custom_functions", { include_drafts: false }))).toEqual([1]);
});

test("the harness confines creating and deleting to test containers", async () => {
  const { data, error, store } = await startSession(EVERYTHING, {
    SOAR_MCP_CONTAINER_HARNESS: "test",
    SPLUNK_SOAR_API: "sandbox-automation-token",
  });
  const refused = {
    soar_create_container: { name: "Real", label: "email" },
    soar_delete_container: { container_id: 2, confirm_name: store.get("container", 2).name },
    soar_rest_delete: { path: "container/2" },
    soar_rest_post: { path: "container", payload: { name: "Real", label: "email" } },
  };
  for (const [tool, input] of Object.entries(refused))
    expect(await error(tool, input)).toContain("soar.container_harness");
  const { id } = await data("soar_create_container", { name: "mcp_trial", label: "email" });
  expect(await error("soar_delete_test_container", { container_id: id })).toMatch(
    /user name and password.*still there/,
  );
});

test("the summary counts, and the prompts name tools that are listed by default", async () => {
  const { client } = await startSession([]);
  const { contents } = await client.readResource({ uri: "soar://instance/summary" });
  expect(contents[0].text).toMatch(/apps: 6.*assets: 8.*playbooks: 5.*functions: 1.*lists: 2.*containers: 15/s);
  const listed = (await client.listTools()).tools.map(({ name }) => name);
  for (const [name, field] of [
    ["debug_playbook_run", "run_id"],
    ["triage_container", "container_id"],
  ]) {
    const prompt = JSON.stringify(await client.getPrompt({ name, arguments: { [field]: "4321" } }));
    expect(prompt).toContain("4321");
    expect(listed).toEqual(expect.arrayContaining(prompt.match(/soar_\w+/g)));
  }
});

test("soar_mcp_server's callers keep their 46 names, arguments and defaults", async () => {
  const { client, text, store } = await startSession(["--mode", "full", "--names", "soar_mcp_server"]);
  const { default: aliases } = await import("../../src/operations/soar/aliases.ts");
  const tools = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool]));
  expect(aliases).toHaveLength(45);
  for (const alias of aliases)
    expect([alias.name, ...Object.keys(tools.get(alias.name)?.inputSchema.properties ?? {})]).toEqual(
      expect.arrayContaining([alias.name, ...Object.keys(alias.arguments)]),
    );

  expect(await text("search_cases", { query: "scan", limit: 2 })).toContain("2 of 12 shown");
  expect(await text("get_action_schema", { action_name: "detonate" })).toContain("action_result.data.*.job_id");
  expect(await text("get_custom_function", { custom_function_id: 1 })).not.toContain("def defang_url");
  await text("add_case_note", { case_id: 2, note: "Seen." });
  await text("update_case_owner", { case_id: 2, owner: "analyst" });
  await text("run_playbook", { case_id: 2, playbook_id: 2 });
  await text("create_container", { name: "Trial" });
  expect([
    store.get("note", 2),
    store.get("container", 2),
    store.get("playbook_run", 11),
    store.get("container", 16),
  ]).toMatchObject([
    { content: "Seen." },
    { owner_name: "analyst" },
    { playbook: 2 },
    { label: "test", severity: "low" },
  ]);
  await text("delete_container", { container_id: 16 });
  expect(store.find("container", 16)).toBeUndefined();
});
