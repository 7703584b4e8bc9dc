import { expect, test } from "vitest";
import { startSandbox } from "../support/sandbox.ts";
import { startTeam } from "../support/team.ts";
import { EVERYTHING, startSession } from "./session.ts";

const ids = ({ data }) => data.map(({ id }) => id);
const ADDRESS = "203.0.113.66";
const LIST = "soar_list_containers";

test("cases are found by an indicator in any field of their artifacts", async () => {
  const { data, text, store } = await startSession();
  store.add("artifact", { container: 5, name: `Seen at ${ADDRESS}` });
  store.add("artifact", { container: 6, cef: { hops: [{ via: `${ADDRESS}:443` }], note: 'Zoë said "hi"' } });
  store.add("artifact", { container: 7, description: "evil[.]example", cef: { api_key: "Xq7hidden9" } });
  store.add("artifact", {
    container: 8,
    cef: { u: "hxxp://a[.]odd[.]example/p", ip: "192.0.2[.]77", v: "hxxp://b.example/q" },
  });
  const found: [input: object, expected: number[]][] = [
    [{ indicator: ADDRESS }, [6, 5, 1]],
    [{ indicator: ADDRESS, status: "closed", page_size: 1, page: 1 }, [5]],
    [{ indicator: "203.0.113.6" }, []],
    [{ indicator: "hxxps://LOGIN-payroll[.]example" }, [1]],
    [{ indicator: "evil[.]example" }, [7]],
    [{ indicator: "evil.example" }, [7]],
    [{ indicator: "http://a.odd.example/p" }, [8]],
    [{ indicator: "http://b.example/q" }, [8]],
    [{ indicator: "192.0.2.77" }, [8]],
    [{ indicator: "HKCU\\Software\\Microsoft" }, [2]],
    [{ indicator: 'zoë said "hi"' }, [6]],
    [{ indicator: "sourceAddress" }, []],
    [{ indicator: "Xq7hid" }, []],
  ];
  for (const [input, expected] of found) expect([input, ids(await data(LIST, input))]).toEqual([input, expected]);
  expect(await text(LIST, { indicator: ADDRESS })).toContain("artifact 1 cef.sourceAddress");
  expect(await text(LIST, { query: ADDRESS })).toMatch(/^No name holds.* the containers 6, 5, 1\./);
});

test("a search by indicator shows nothing outside the scope", async () => {
  const { data, text } = await startSession(EVERYTHING, { SOAR_MCP_ALLOWED_LABELS: "endpoint" });
  expect(await data(LIST, { indicator: ADDRESS })).toEqual(await data(LIST, { indicator: "203.0.113.67" }));
  expect(await text(LIST, { query: ADDRESS })).toBe(await text(LIST, { query: "203.0.113.67" }));
  expect(ids(await data(LIST, { indicator: "payroll" }))).toEqual([2]);
});

test.each([
  ["refuses", { status: 400, json: { failed: true, message: "Unknown lookup" } }],
  ["matches nothing to", { json: { count: 0, num_pages: 0, data: [] } }],
])("where SOAR %s the filter, artifacts are read, and a search of a part says so", async (_, response) => {
  const { data, text, store, fail } = await startSession();
  fail(/artifact/, { response, times: 99, query: /cef__icontains/ });
  expect(await data(LIST, { indicator: ADDRESS })).toEqual({ count: 1, data: [expect.objectContaining({ id: 1 })] });
  for (let made = 0; made < 1000; made += 1) store.add("artifact", { container: 4, cef: { port: "scan" } });
  expect(await data(LIST, { indicator: ADDRESS })).toMatchObject({ count: 0, partial: true });
  expect(await text(LIST, { indicator: ADDRESS })).toMatch(/^Only the newest 1000 /);
  expect(ids(await data(LIST, { indicator: ADDRESS, label: "email" }))).toEqual([1]);
});

test("cases and runs are filtered by time and by several statuses", async () => {
  const { data, error, store, json, playSeeds } = await startSession();
  await playSeeds();
  const old = "2020-01-02T03:04:05.000000Z";
  store.get("container", 2).create_time = old;
  store.get("playbook_run", 2).start_time = old;
  store.get("action_run", 8).create_time = old;
  store.get("playbook_run", 3).cancelled = old;
  const found: [string, object, number[]][] = [
    [LIST, { status: "New, open" }, [3, 2, 1]],
    [LIST, { status: ["new", "open"], since: "24h" }, [3, 1]],
    [LIST, { since: "2020-01-02", until: "2020-01-03" }, [2]],
    ["soar_list_playbook_runs", { status: "failed,running", since: "1h" }, [5, 3]],
    ["soar_list_playbook_runs", { status: "cancelled" }, [3]],
    ["soar_list_playbook_runs", { until: "7d" }, [2]],
    ["soar_list_action_runs", { status: "failed,success", until: "7d" }, [8]],
  ];
  for (const [tool, input, expected] of found) expect([input, ids(await data(tool, input))]).toEqual([input, expected]);
  expect(await error(LIST, { status: "open,resolved" })).toMatch(/no container status "resolved".*closed, new, open/);
  for (const tool of ["soar_list_playbook_runs", "soar_list_action_runs"])
    expect(await error(tool, { status: "error" })).toContain("pending, running, success, failed");
  expect(await error(LIST, { since: "yesterday" })).toContain("24h");
  expect(await error(LIST, { since: "1h", until: "2h" })).toContain("before");
  const { result } = await json(["soar", "container", "list", "--status", "new", "--status", "open", "--since", "1d"]);
  expect(ids(result)).toEqual([3, 1]);
});

test("one call enriches several sets, gives their results, and is judged for each", async () => {
  const { data, text, error, asked, writes } = await startSession();
  const run = (...domains: unknown[]) => ({
    action: "whois domain",
    asset: "whois",
    container_id: 3,
    parameters: domains.map((domain) => ({ domain })),
    wait: 10,
  });
  expect(await error("soar_run_action", run("a.example", null))).toMatch(/Set 2 .* needs the parameter "domain"/);
  expect(writes()).toEqual([]);
  const { results } = await data("soar_run_action", run("a.example", "b.example"));
  expect(results).toMatchObject(
    ["a.example", "b.example"].map((domain) => ({ parameter: { domain }, data: [{ created: "2026-03-02" }] })),
  );
  expect(await text("soar_run_action", run("a.example", ""))).toMatch(/1 of 2 sets failed.*Example Registrar/s);
  expect([asked, writes().length]).toEqual([[], 2]);
  await data("soar_run_action", run("a.example", "b.example", "dc01.corp.example"));
  expect(asked).toEqual([expect.stringContaining("domain_controller")]);
  expect(asked[0]).toMatch(/Set 3 of 3:\s+domain: "dc01.corp.example"/);
});

test("an agent, which may not read, gets no results by running an action", async () => {
  const team = await startTeam();
  const token = await team.token("bot", "--principal", "agent", "--agent-id", "bot");
  const { call } = await (await team.http(["--mode", "full"])).connect(token);
  const input = {
    action: "whois domain",
    asset: "whois",
    container_id: 3,
    parameters: { domain: "a.example" },
    wait: 10,
  };
  expect((await call("soar_run_action", input)).data).toMatch(/^The action run \d+ ended: success\.$/);
});

test("a required parameter is sent with its default, and a password is in no record, question or result", async () => {
  const { call, home, asked, requests, store } = await startSession();
  store.where("app_action", { action: "detonate file" })[0].type = "generic";
  const parameters = ["Xq7first-phrase", "Xq7b"].map((archive_phrase) => ({ vault_id: "ab12", archive_phrase }));
  const input = { action: "detonate file", asset: "sandbox", container_id: 3, parameters, wait: 10 };
  const answers = [
    await call("soar_run_action", input),
    await call("soar_run_action", { ...input, parameters: parameters[0] }),
    await call("soar_run_action", { ...input, asset: "mistyped" }),
    await call("soar_run_action", { ...input, parameters: [...parameters, { wrong: 1 }] }),
  ];
  const [sent] = JSON.parse(String(requests.find(({ method }) => method === "POST")?.body)).targets;
  expect(sent.parameters).toEqual(parameters.map((set) => ({ ...set, environment: "windows" })));
  answers.push(await call("soar_get_action_run", { run_id: store.rows("action_run").at(-2)?.id }));
  expect(answers.map(({ isError }) => isError === true)).toEqual([false, false, true, true, false]);
  const log = home.read("audit.jsonl");
  expect(log).toContain('{"vault_id":"ab12","archive_phrase":"«redacted»"}');
  expect(asked.join()).toContain("windows");
  expect(log + asked.join() + JSON.stringify(answers)).not.toContain("Xq7");
});

test("a part of a name that only one thing has is enough to read it, and never to change it", async () => {
  const { call, data, error, writes } = await startSession();
  expect((await call("soar_get_playbook_source", { playbook_ref: "phish" })).text).toContain("Phishing_Triage (id 4)");
  expect(await data("soar_get_custom_list", { list_ref: "blocked" })).toMatchObject({ name: "blocked_domains" });
  expect(ids(await data("soar_list_playbook_runs", { playbook_ref: "local/isolation" }))).toEqual([6]);
  expect(await error("soar_get_playbook", { playbook_ref: "team/phish" })).toContain("No playbook is named");
  expect(await error("soar_get_asset", { asset_ref: "proxy" })).toMatch(/proxy_prod.*proxy_dev/);
  expect(await error("soar_run_playbook", { playbook_ref: "phish", container_id: 1 })).toContain("in full");
  expect(await error("soar_append_to_custom_list", { list_ref: "blocked", row: ["x"] })).toContain("in full");
  expect(writes()).toEqual([]);
});

test("apps that are staged or uninstalled are left out, with no filter that a release may refuse", async () => {
  const { data, error, store } = await startSession();
  expect(ids(await data("soar_list_apps"))).toEqual([1, 2, 3, 4, 5, 6]);
  expect(await data("soar_system_info")).toMatchObject({ app_count: 6 });
  expect(await data("soar_get_action_schema", { action_name: "whois domain" })).toMatchObject({ count: 1 });
  expect(await data("soar_get_app_action", { app_ref: "WHOIS", action_name: "whois domain" })).toMatchObject({
    app: 1,
  });
  const run = { action: "whois ip", asset: "whois", container_id: 3, parameters: { ip: "192.0.2.1" }, wait: 10 };
  store.get("app", 1).install_status = "uninstalled";
  expect(await error("soar_run_action", run)).toContain("is not installed");
});

test("the short list can author alone, and keeps to a few writes in a write mode", async () => {
  const { json } = await startSandbox();
  const listed = async (...args: string[]) => (await json(["mcp", "--list-tools", ...args])).result.tools;
  const tools = await listed("--mode", "full", "--toolsets", "default", "--workspace", ".");
  const names = tools.map(({ name }) => name);
  expect(names.length).toBeLessThanOrEqual(45);
  expect(JSON.stringify(tools).length / 4).toBeLessThanOrEqual(8000);
  const reads = (await listed("--workspace", ".")).map(({ name }) => name);
  expect(reads).toEqual(
    expect.arrayContaining(["soar_list_roles", "soar_list_custom_functions", "soar_get_custom_function"]),
  );
  expect(names.filter((name) => !reads.includes(name)).sort()).toEqual([
    "soar_add_note",
    "soar_push",
    "soar_run_action",
    "soar_run_playbook",
    "soar_update_container",
  ]);
  for (const { description } of tools.filter(({ name }) => name.startsWith("soar_run_")))
    expect(description).toContain("real automation");
});
