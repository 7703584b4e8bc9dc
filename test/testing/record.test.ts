import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { GUESSES } from "../../src/run/soar/guesses.ts";
import { ROOT, sharePython } from "../support/cli.ts";
import { importSpecs, runOn } from "../support/runs.ts";
import { startSandbox } from "../support/sandbox.ts";

const PROBE = join(ROOT, "examples", "probe");

async function start(only = /\.(json|py)$|playbooks$|functions$/) {
  const sandbox = await startSandbox();
  sharePython(sandbox.home.root);
  cpSync(join(ROOT, "fixtures", "playbooks"), sandbox.scratch.path("playbooks"), {
    recursive: true,
    filter: (path) => only.test(path),
  });
  await sandbox.playSeeds();
  const record = async (...args: unknown[]) => {
    const { code, result } = await sandbox.json(["test", "record", ...args.map(String)]);
    const text = sandbox.scratch.read(result.path);
    return { code, ...result, text, test: parse(text).tests?.[0] };
  };
  return { ...sandbox, record };
}

test("each kind of run becomes a test that passes, and that fails once the playbook does something else", async () => {
  const { record, json, scratch, writes } = await start();
  const all = await Promise.all([1, 2, 3, 4].map((id) => record(id)));
  expect(all.map(({ code, differences, notes }) => [code, differences, notes])).toEqual(all.map(() => [0, [], []]));
  expect(all[1].path).toBe(join("playbooks", "Phishing_Triage.run-2.test.yaml"));
  expect(all[1].test).toMatchObject({
    given: { mocks: { ask_analyst: { answers: ["Yes"] }, block_url: { status: "failed" } } },
    expect: { status: "failed", not_run: ["close_case"] },
  });
  expect(all[2].test.expect.exception).toBe("TypeError");
  expect([(await json(["test"])).code, writes()]).toEqual([0, []]);

  const file = "playbooks/Phishing_Triage.py";
  scratch.write(file, scratch.read(file).replace('"category": "phishing"', '"category": "spam"'));
  expect((await json(["test", all[0].path])).code).toBe(1);
  const again = await record(1, "--out", "tests/again.test.yaml");
  expect([again.differences, again.notes]).toEqual([[], [expect.stringContaining("is not the code that ran")]]);
  expect(parse(again.text).playbook).toBe("../playbooks/Phishing_Triage.json");
});

test("a child or function that the repository lacks is mocked with what it gave", async () => {
  const { record, fail } = await start(/playbooks$|Phishing_Triage\.(json|py)$/);
  expect(await record(1)).toMatchObject({
    differences: [],
    test: { given: { mocks: { score_links: { outputs: { verdict: "malicious" } } } } },
  });
  expect(await record(7)).toMatchObject({
    differences: [],
    test: { given: { mocks: { defang: { data: { defanged: "hxxps://login-payroll[.]example/reset" } } } } },
    notes: [expect.stringContaining("soarctl pull Url_Reputation")],
  });

  fail(/custom_function_run/, { response: { status: 404, json: { failed: true } } });
  const without = await record(7, "--out", "other");
  expect([without.code, without.differences[0].at]).toEqual([1, "outputs.report"]);
  expect(without.notes).toContainEqual(expect.stringContaining("Pull that function"));
});

test("so is a function that needs the instance's REST API", async () => {
  const { record, scratch } = await start();
  const python =
    "def defang_url(**kwargs):\n    import requests\n    return requests.get('https://127.0.0.1/rest/asset').json()";
  scratch.write("playbooks/custom_functions/defang_url.py", python);
  expect(await record(7)).toMatchObject({ differences: [], notes: [], test: { given: { mocks: { defang: {} } } } });
});

test("it says where the instance went another way", async () => {
  const { store, run, record } = await start();
  const [lookUp] = store.where("action_run", { playbook_run: 1, name: "look_up_domain" });
  store.where("app_run", { action_run: lookUp.id })[0].result_data[0].parameter.domain = "other.example";
  store.add("playbook_run_log", { playbook_run: 1, message: "close_case() called", message_type: 1 });
  store.get("playbook_run", 4).status = "failed";
  expect(await record(1)).toMatchObject({
    code: 1,
    differences: [
      { at: "ran", soar: "close_case runs", simulation: "it did not run" },
      { at: "actions.look_up_domain.parameters.0.domain", soar: '"other.example"' },
    ],
  });
  expect((await run(["test", "record", "4"])).stdout).toMatch(
    /differed\n +status\n +SOAR +"failed"\n +simulation +"success".*no parameters logs an error/s,
  );
});

test("a parameter that SOAR adds, and a log that is off, are no difference", async () => {
  const { store, record } = await start();
  for (const { result_data } of store.rows("app_run")) for (const one of result_data ?? []) one.parameter.added = 1;
  for (const line of store.where("playbook_run_log", { playbook_run: 1 })) store.remove("playbook_run_log", line);
  expect(await record(1)).toMatchObject({ differences: [], notes: [expect.stringContaining("logging")] });
});

test("results that came in another order are replayed in that order", async () => {
  const sandbox = await start();
  const { store } = sandbox;
  const action = (next: string) => ({
    type: "action",
    action: "whois ip",
    asset: "whois",
    parameters: { ip: next },
    next,
  });
  const code = { type: "code", code: "pass" };
  await importSpecs(sandbox, {
    Race: { start: ["a", "b"], blocks: { a: action("c"), b: action("d"), c: code, d: code } },
  });
  const { id } = await runOn(sandbox, "Race", 1);
  const swap = (field: string, [a, b]: any[]) => {
    [a[field], b[field]] = [b[field], a[field]];
  };
  swap("close_time", store.where("action_run", { playbook_run: id }));
  swap(
    "time",
    store.where("playbook_run_log", { playbook_run: id }).filter(({ message }) => /^[cd]\(/.test(message)),
  );
  expect(await sandbox.record(id)).toMatchObject({ differences: [], test: { given: { order: ["b", "a"] } } });
});

test("no secret reaches the file or the answer, and the test still passes", async () => {
  const sandbox = await start();
  const { store } = sandbox;
  store.where("app_action", { action: "whois ip" })[0].parameters.phrase = { data_type: "password" };
  Object.assign(store.get("artifact", 1).cef, {
    api_key: "Pl4nted1aaaa",
    seen: "it was Pl4nted1aaaa",
    word: "Pl4nted2bbbb",
  });
  store.add("decided_list", {
    name: "accounts",
    content: [
      ["user", "password"],
      ["dana", "Pl4nted3cccc"],
    ],
  });
  const parameters = { ip: "artifact:*.cef.sourceAddress", phrase: "artifact:*.cef.word", token: "Pl4nted4dddd" };
  const block = {
    type: "action",
    action: "whois ip",
    asset: "whois",
    parameters,
    required: ["ip"],
    code: 'phantom.get_list("accounts")',
  };
  await importSpecs(sandbox, { Reset: { start: "reset_password", blocks: { reset_password: block } } });
  const { id } = await runOn(sandbox, "Reset", 1);
  store.rows("app_run").at(-1).result_data[0].data = [{ session_token: "Pl4nted5eeee", owner: "dana" }];

  const recorded = await sandbox.record(id);
  expect(JSON.stringify(recorded)).not.toContain("Pl4nted");
  expect(recorded).toMatchObject({
    redacted: true,
    differences: [],
    test: { given: { mocks: { reset_password: { data: [{ owner: "dana" }] } } } },
  });
  expect(Object.keys(recorded.test.given.lists)).toEqual(["accounts"]);
  expect((await sandbox.json(["test"])).code).toBe(0);
  expect((await sandbox.record("--container", 1)).text).not.toContain("Pl4nted1");
});

test("the case is taken as the run saw it", async () => {
  const sandbox = await start();
  const add = (host: string) => sandbox.store.add("artifact", { container: 2, cef: { destinationHostName: host } }).id;
  await runOn(sandbox, "Host_Isolation", 2);
  const second = add("second");
  const { id } = await runOn(sandbox, "Host_Isolation", 2);
  add("later");
  expect(await sandbox.record(id)).toMatchObject({
    differences: [],
    test: {
      given: { last_artifact: 3, artifacts: [{ id: 3 }, { id: second }] },
      expect: { actions: { isolate_host: { parameters: [{ hostname: "second" }] } } },
    },
  });
});

test("a container alone gives a scenario, or a first test", async () => {
  const { record, json } = await start();
  const playbook = "playbooks/Host_Isolation.json";
  const { path } = await record("--container", 2);
  const [run] = (await json(["run", playbook, "--given", path])).result.playbooks;
  expect(run.actions).toMatchObject([{ parameters: [{ hostname: "fin-laptop-07" }] }]);
  const first = await record("--container", 2, "--playbook", playbook);
  expect((await json(["test", first.path])).code).toBe(0);
});

test("it replaces nothing, and keeps to the caller's scope and workspace", async () => {
  const { run, scratch, mcp } = await start();
  scratch.write("mine.yaml", "mine");
  const refusal = async (args: string, env?: object) => (await run(["test", "record", ...args.split(" ")], env)).stderr;
  expect(await refusal("1 --out mine.yaml")).toContain("already exists");
  expect(scratch.read("mine.yaml")).toBe("mine");
  expect(await refusal("5")).toContain("still running");
  expect(await refusal("1 --container 1")).toContain("either");
  expect(await refusal("1", { SOAR_MCP_ALLOWED_LABELS: "endpoint" })).toContain("There is no playbook run 1");

  const tool = ["--enable", "soar_record_test"];
  const { client } = await mcp(tool);
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("soar_record_test");
  const { call } = await mcp([...tool, "--workspace", "."]);
  expect((await call("soar_record_test", { run_id: 6, out: "../out.yaml" })).text).toContain("outside the folder");
  expect((await call("soar_record_test", { run_id: 6 })).text).toContain("run-6.test.yaml");
});

test("the probe is what its specs build, and passes check", async () => {
  const { run, json } = await startSandbox();
  await run(["new", PROBE, "--out", "."]);
  for (const name of ["soarctl_probe.json", "soarctl_probe_child.json"])
    expect((await json(["diff", name, join(PROBE, name)])).result.playbooks).toMatchObject([{ status: "same" }]);
  expect([(await run(["drift", PROBE])).code, (await run(["check", PROBE])).code]).toEqual([0, 0]);
});

test("a run of the probe says which guesses were wrong", async () => {
  const sandbox = await start();
  const { store, run, record } = sandbox;
  cpSync(PROBE, sandbox.scratch.path("probe"), { recursive: true });
  expect(await run(["push", "probe", "--yes"])).toMatchObject({ code: 0 });
  const inputs = ["--inputs", '{"asset": ["phantom"]}'];
  const artifacts = store.rows("artifact").length;
  const refused = await runOn(sandbox, "soarctl_probe", 1, ...inputs);
  expect([store.rows("artifact").length, store.where("action_run", { playbook_run: refused.id })]).toEqual([
    artifacts,
    [],
  ]);

  const container = store.add("container", { name: "soarctl probe", label: "test" });
  const { id } = await runOn(sandbox, "soarctl_probe", container.id, ...inputs);
  const { code, probe, differences } = await record(id);
  expect([code, differences]).toEqual([0, []]);
  expect(probe.length).toBeGreaterThan(45);
  expect(probe.filter(({ guess }) => !(guess in GUESSES) && guess !== "now")).toEqual([]);

  const line = store.rows("playbook_run_log").find(({ message }) => message.includes("| duplicate-parameters |"));
  line.message = line.message.replace(/1$/, "2");
  const [child] = store.where("playbook_run", { parent_run: id });
  const message = "soarctl probe | no-parameters | an action calls back | True";
  store.add("playbook_run_log", { playbook_run: child.id, message, message_type: 0 });
  const wrong = await run(["test", "record", `${id}`, "--out", "again"]);
  expect(wrong.code).toBe(1);
  expect(wrong.stdout).toMatch(/duplicate-parameters: Identical sets.*SOAR +2\n +simulation +1\n/s);
  expect(wrong.stdout).toMatch(/an action calls back\n +SOAR +True\n +simulation +it did not happen/);
});
