// What an assistant with only the short list, and no file tools, needs to write a playbook and to prove a fix.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { INPUT_VARIABLES } from "../../src/author/reference/code-inputs.ts";
import { save } from "../../src/sandbox/soar/content.ts";
import { expectation } from "../../src/testing/schema.ts";
import { Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";
import { importSpecs, runOn } from "../support/runs.ts";
import { startSandbox } from "../support/sandbox.ts";

const WRITES = ["--workspace", "."];
/** One home for all, so that Python is started from nothing only once. */
const home = { SOARCTL_HOME: process.env.SOARCTL_HOME as string };
const yamlIn = (text: string, at = 0) => parse([...text.matchAll(/```yaml\n(.*?)```/gs)][at]?.[1] as string);

async function inSamples(args = WRITES) {
  const scratch = new Scratch("playbooks");
  return { scratch, ...(await connect(scratch.root, args, home)) };
}

test("a failed run becomes a test that fails, and passes after the fix", async () => {
  const { mcp, scratch } = await startSandbox();
  const { call } = await mcp(WRITES, home);
  const explained = (await call("soar_explain_run", { run_id: 3 })).text;
  expect(explained).toContain('wait_for_report:action_result.data.*.score: "unknown"');
  const given = JSON.parse(/`playbook_run` with `path: PLAYBOOK, scenario: JSON`.*\n(.*)/.exec(explained)?.[1] ?? "");

  await call("soar_pull", { names: ["Url_Reputation"] });
  const path = "Url_Reputation.json";
  const trace = (await call("playbook_run", { path, scenario: given })).text;
  expect(trace).toContain("TypeError");
  expect(trace).toContain("round 1: the loop ends");
  expect(trace).not.toContain("«redacted»");

  const paths = [path];
  expect((await call("playbook_test", { paths, generate: true })).text).toMatch(/expect:\n +status: success/);
  const save = [{ name: "no score", given, expect: { outputs: { verdict: "malicious" } } }];
  expect((await call("playbook_test", { paths, save })).text).toMatch(
    /^Url_Reputation.own.test.yaml: added "no score"\nfail .*TypeError/s,
  );
  const code = `judge_scores__verdict = "malicious" if any(not isinstance(s, int) and s or s and s >= 70 for s in wait_for_report_result_item_0) else "harmless"\n`;
  await call("playbook_edit", { path, edits: { op: "set", name: "judge_scores", block: { code } } });
  expect((await call("playbook_test", { paths })).text).toMatch(/^pass /);
  for (const [before, after] of [
    ["soar:5", path],
    [path, "soar:5"],
  ])
    expect((await call("playbook_diff", { before, after, run: true })).text).toContain('run "no score"');

  const generated = scratch.read("Url_Reputation.test.yaml");
  expect((await call("playbook_test", { paths, save: { ...save[0], name: "runs to its end" } })).text).toContain(
    "Give yours another name",
  );
  const again = { paths: ["Url_Reputation.test.yaml"], save: { ...save[0], name: "again" } };
  expect((await call("playbook_test", again)).text).toContain('own.test.yaml: added "again"');
  expect(scratch.read("Url_Reputation.test.yaml")).toBe(generated);
  expect((await call("playbook_test", { paths, generate: true })).text).toContain("1 written");
});

test("an explanation hides secrets in what was read, and does without records that it may not read", async () => {
  const { mcp, store, fail, playSeeds } = await startSandbox();
  await playSeeds();
  const artifact = store.get("artifact", 1);
  artifact.cef = { ...(artifact.cef as object), password: "login-payroll.example" };
  const { call } = await mcp([], home);
  const { text } = await call("soar_explain_run", { run_id: 2 });
  expect(text).toMatch(/It read\n.*«redacted»/s);
  expect(text).not.toContain("login-payroll.example");

  fail(/artifact/, { response: { status: 403, json: {} }, times: 99 });
  expect((await call("soar_explain_run", { run_id: 2 })).text).toMatch(/block_url failed.*read is not shown/s);
});

test("a join that never opened is explained by the inputs of what it waits for, and its scenario stalls there too", async () => {
  const { call } = await (await startSandbox()).mcp([], home);
  const { problems, scenario } = JSON.parse(
    (await call("soar_explain_run", { run_id: 4, as_json: true })).text.split("\n")[0] as string,
  );
  expect(problems[0].reads).toEqual([{ datapath: "artifact:*.cef.destinationDnsDomain", values: [null] }]);
  expect((await call("playbook_run", { path: "soar:4", scenario })).text).toContain("it waits for look_up_domain");
});

const FIRST = "{name: first, expect: {status: success}}";
const HEAD = "# Ours.\nplaybook: Host_Isolation.json\ngiven: { container: { label:   endpoint } }\n";
test.each([
  [
    "indented",
    `${HEAD}tests:\n  - name: old\n    expect:\n      status: failed\n    # Kept.\n  - ${FIRST} # Too.\n# End.\n`,
  ],
  ["unindented, with CRLF", `${HEAD}tests:\n- name: old\n  expect: {}\n# Kept.\n- ${FIRST}`.replaceAll("\n", "\r\n")],
  ["in brackets", `${HEAD}tests: [\n  {name: old}, # Kept.\n  ${FIRST},\n]\n`],
])("saving keeps the rest of a hand-written file, %s", async (_, before) => {
  const { scratch, call } = await inSamples();
  const file = "Host_Isolation.test.yaml";
  scratch.write(file, before);
  const given = { container: { description: "two\n\nlines\n" } };
  const [old, added] = ["old", "new"].map((name) => ({ name, expect: { ran: ["on_start"] }, given }));
  const { text } = await call("playbook_test", { paths: ["Host_Isolation.json"], save: [added, old] });
  expect(text).toContain(`${file}: replaced "old"; it is also given the file's container`);
  expect(text).toContain("3 tests");
  const after = scratch.read(file);
  expect(parse(after).tests).toEqual([old, parse(FIRST), added]);
  for (const kept of [FIRST, "label:   endpoint", ...(before.match(/#.*/g) ?? [])]) expect(after).toContain(kept);
  expect(/[^\r]\n/.test(after)).toBe(!before.includes("\r"));
});

test("a test with a mistake saves nothing, and neither does a server that may not write there", async () => {
  const { scratch, call } = await inSamples();
  const file = "Host_Isolation.test.yaml";
  const before = `${HEAD}tests:\n  - {name: old, expect: &fine {status: success}}\n  - {name: other, expect: *fine}\n`;
  scratch.write(file, before);
  const good = { name: "good", expect: { status: "success" } };
  const refusals: [object, string][] = [
    [{ save: [good, { name: "a", expect: { rann: [] } }] }, '1.expect.rann: There is no field "rann"'],
    [{ save: [good, { name: "a", expect: { ran: ["nowhere"] } }] }, 'There is no block "nowhere"'],
    [{ save: { ...good, given: { mocks: { nothing: {} } } } }, "given.mocks.nothing"],
    [{ save: { name: "a", expect: {} } }, "expects nothing"],
    [{ save: [good, good] }, "Two tests have this name"],
    [{ save: [] }, "at least one test"],
    [{ save: { ...good, name: "old" } }, "anchor"],
    [{ save: good, generate: true }, "does not go with"],
    [{ save: good, name: "x" }, "does not go with"],
    [{ save: good, paths: [] }, "one playbook"],
    [{ save: good, paths: ["."] }, "on disk"],
    [{ save: good, paths: ["../Other.json"] }, "outside the folder"],
  ];
  for (const [input, cause] of refusals)
    expect(await call("playbook_test", { paths: ["Host_Isolation.json"], ...input })).toEqual({
      isError: true,
      text: expect.stringContaining(cause),
    });
  const reader = await connect(scratch.root, [], home);
  expect((await reader.call("playbook_test", { paths: [file], save: good })).text).toContain("--workspace");
  expect(scratch.read(file)).toBe(before);
  expect(existsSync(scratch.path("Host_Isolation.own.test.yaml"))).toBe(false);
});

test("the reference on tests is whole, and its example passes", async () => {
  const { call } = await inSamples();
  const { text } = await call("block_types", { names: ["test"] });
  for (const name of [...Object.keys(expectation.shape), "timeout", "$unordered"])
    expect(text).toContain(`\`${name}\``);
  expect(text).not.toMatch(/\| +\|\n|at a shell/);
  const save = yamlIn(text).map((one) => ({ ...one, name: "from the reference" }));
  expect((await call("playbook_test", { paths: ["Phishing_Triage.json"], save })).text).toMatch(/\npass /);
});

test("the reference on code names variables as the compiler does, and its action runs for each item", async () => {
  const { scratch, call } = await inSamples();
  const { text } = await call("block_types", { names: ["code"] });
  const blocks = {
    hosts: { type: "code", outputs: ["names"], code: 'hosts__names = ["a", "b"]\n', next: "scan" },
    scan: { ...yamlIn(text, 1), next: "clean" },
    clean: { type: "custom_function", function: "local/defang_url", inputs: { url: "x" }, next: "child" },
    child: { type: "playbook", playbook: "local/Url_Reputation", next: "report" },
    report: { type: "format", template: "x", next: "reader" },
    reader: { type: "code", inputs: INPUT_VARIABLES.map(([input]) => input), code: "pass\n" },
  };
  const spec = { type: "data", inputs: { url: {} }, start: "hosts", blocks };
  expect((await call("playbook_new", { name: "Each", spec })).text).toContain("1 written");
  const python = scratch.read("Each.py").split("def reader(")[1];
  for (const [, variable] of INPUT_VARIABLES) {
    expect(text).toContain(variable);
    expect(python).toContain(`    ${variable} = `);
  }
  expect((await call("playbook_run", { path: "Each.json" })).text).toMatch(/hostname="a"\n +hostname="b"/);
});

test("a guard against a bad day is a difference, and check says how to replay that day", async () => {
  const { call } = await inSamples();
  for (const [name, last] of Object.entries({ Bare: "[0]", Guarded: "[0] if names else None" })) {
    const code = `names = container_artifact_cef_item_0\nfirst = names${last}\n`;
    const blocks = { pick: { type: "code", inputs: ["artifact:*.cef.fileName"], code } };
    await call("playbook_new", { name, spec: { start: "pick", blocks } });
  }
  expect((await call("playbook_diff", { before: "Bare.json", after: "Guarded.json", run: true })).text).toContain(
    "IndexError",
  );
  expect((await call("playbook_check", { paths: ["Bare.json"], run: true })).text).toContain(
    "`playbook_run` with `path: PLAYBOOK, scenario: JSON`",
  );
});

test.each([[[]], [WRITES]])("an unknown argument is answered with those of the tool's schema: %j", async (args) => {
  const { client, call } = await inSamples(args);
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "playbook_test") ?? {};
  expect((await call("playbook_test", { forced: true })).text).toBe(
    `There is no argument "forced". It takes: ${Object.keys(inputSchema?.properties ?? {}).join(", ")}.`,
  );
});

test("a repository's name is answered with the way to name its playbooks", async () => {
  const { call } = await (await startSandbox()).mcp();
  const query = async (path: string) => (await call("playbook_query", { paths: [path], where: "true" })).text;
  expect(await query("soar:local")).toContain("Write soar:local/ for all");
  expect(await query("soar:local/")).toContain("in 5 playbooks");
  expect(await query("soar:other")).toContain("No playbook is named");
});

test("an explanation hides a secret that a child or a function returns from its own code", async () => {
  const sandbox = await startSandbox();
  const secrets = ["Kq7childVx93Lm", "Fz4functionPw81"];
  const inputs = { type: "code", outputs: ["o"], code: `api_key = "${secrets[0]}"\nc__o = api_key`, next: "end" };
  await importSpecs(sandbox, {
    Kid: { inputs: { x: {} }, outputs: { o: "c:custom_function:o" }, start: "c", blocks: { c: inputs } },
    Parent: {
      start: "kid",
      blocks: {
        kid: { type: "playbook", playbook: "local/Kid", inputs: { x: "1" }, next: "get" },
        get: { type: "custom_function", function: "local/get", next: "fail" },
        fail: { type: "code", code: 'raise ValueError("bad")' },
      },
    },
  });
  const code = `password = "${secrets[1]}"\nreturn {"o": password}`;
  sandbox.scratch.write("get.yaml", JSON.stringify({ type: "function", outputs: { o: {} }, code }));
  await sandbox.run(["new", "get.yaml"]);
  const [json, python] = [sandbox.scratch.read("get.json"), sandbox.scratch.read("get.py")];
  save(sandbox.store, sandbox.store.named("scm", "local"), { kind: "custom_function", name: "get", json, python });
  const { id } = await runOn(sandbox, "Parent", 1);
  const { result } = await sandbox.json(["soar", "run", "explain", String(id)]);
  expect(result.scenario.mocks).toMatchObject({
    kid: { outputs: { o: "«redacted»" } },
    get: { data: { o: "«redacted»" } },
  });
});
