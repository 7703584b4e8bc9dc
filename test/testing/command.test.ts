import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { Ajv } from "ajv";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { testJsonSchema } from "../../src/testing/schema.ts";
import { formatted } from "../author/samples.ts";
import { BIN, Scratch as Folder, fixture } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

// With one home for all, Python's snapshot is made once.
const SOARCTL_HOME = mkdtempSync(join(tmpdir(), "soarctl-"));
afterAll(() => rmSync(SOARCTL_HOME, { recursive: true }));

class Scratch extends Folder {
  run(args: string[]) {
    return super.run(args, { env: { SOARCTL_HOME } });
  }
}

const TRIAGE = "Phishing_Triage.test.yaml";
const APPROVED = parse(fixture(`playbooks/${TRIAGE}`)).given;
APPROVED.mocks.ask_analyst = { answers: ["Yes"] };

/** Each test is named by its key, and is its expectation unless it has `expect`. */
function withTests(tests: Record<string, any>, { playbook = "Phishing_Triage.json", given = APPROVED } = {}) {
  const scratch = new Scratch("playbooks");
  const list = Object.entries(tests).map(([name, one]) => ({ name, ...("expect" in one ? one : { expect: one }) }));
  scratch.write("own.test.yaml", stringify({ version: 1, playbook, given, tests: list }));
  const results = (...args: string[]): Record<string, any> =>
    Object.fromEntries(scratch.json(["test", "own.test.yaml", ...args]).first.tests.map((one) => [one.name, one]));
  return { scratch, results };
}

const namesRun = (scratch: Scratch, ...args: string[]): string[] =>
  scratch.json(["test", ...args]).result.playbooks.flatMap(({ tests }) => tests.map(({ name }) => name));

const RACE = `import phantom.rules as phantom
def on_start(container):
    phantom.act("one", parameters=[{}], name="first", callback=arrive)
    phantom.act("two", parameters=[{}], name="second", callback=arrive)
def arrive(action=None, success=None, container=None, results=None, handle=None):
    phantom.save_playbook_output_data(output={"last": action["name"]})
def orphan(action=None, success=None, container=None, results=None, handle=None):
    pass  # orphan() is never called
`;

test("the samples pass in every order, and cover all of themselves", () => {
  const { code, result, statuses } = new Scratch("playbooks").json(["test", "--order", "--min-coverage", "100"]);
  expect([code, Object.values(statuses)]).toEqual([0, Array(6).fill("pass")]);
  expect(result.playbooks.find(({ path }) => path === "Phishing_Triage.json").coverage).toMatchObject({
    blocks: { covered: 10, total: 10 },
    branches: { covered: 4, total: 4 },
  });
});

test("every kind of expectation can fail, with what was expected and what came", () => {
  const wrong: Record<string, [expectation: object, expected: string, got: string]> = {
    status: [{ status: "failed" }, '"failed"', '"success"'],
    "ran.0": [{ ran: ["close_case"] }, "close_case runs", "it did not run"],
    "not_run.0": [{ not_run: ["block_url"] }, "block_url does not run", "it ran"],
    in_order: [{ in_order: ["block_url", "ask_analyst"] }, "block_url → ask_analyst", "ask_analyst → block_url"],
    blocks: [{ blocks: { $count: 1 } }, "1 item", '["on_start", "find_links"'],
    "actions.block url": [{ actions: { "block url": { calls: 0 } } }, "0 calls", "1 call"],
    "actions.block_url.assets.0": [{ actions: { block_url: { assets: ["x"] } } }, '"x"', '"proxy_prod"'],
    "actions.block_url.parameters.0.url": [{ actions: { block_url: { parameters: { url: "x" } } } }, '"x"', "/login"],
    actions: [{ actions: {} }, "[]", "whois domain"],
    "prompts.ask_analyst.message": [{ prompts: { ask_analyst: { message: { $matches: "^X" } } } }, "/^X/", "Case"],
    "callees.Url_Reputation.parameters.0.url": [
      { callees: { Url_Reputation: { parameters: { url: [] } } } },
      "[]",
      "/login",
    ],
    "outputs.verdict": [{ outputs: { verdict: "x" } }, '"x"', "nothing"],
    "container.severity": [{ container: { severity: "low" } }, '"low"', '"high"'],
    notes: [{ notes: [] }, "[]", "Phishing triage"],
    requests: [{ requests: [{ method: "GET" }] }, "GET", "[]"],
    exception: [{ exception: "KeyError" }, "KeyError", "no exception"],
  };
  const results = withTests(Object.fromEntries(Object.entries(wrong).map(([at, [one]]) => [at, one]))).results();
  for (const [at, [, expected, got]] of Object.entries(wrong))
    expect(results[at]).toMatchObject({
      status: "fail",
      failures: [{ at, expected: expect.stringContaining(expected), got: expect.stringContaining(got) }],
      blocks: expect.arrayContaining(["block_url"]),
    });
});

test("a slip in a test is an error at its line, and stops no other", () => {
  const success = { status: "success" };
  const slips: Record<string, [test: object, message: string, line: string]> = {
    nothing: [{ ran: [] }, "expects nothing", "expect:"],
    field: [{ stauts: "success" }, 'Did you mean "status"?', "stauts"],
    block: [{ not_run: ["close case"] }, 'Did you mean "close_case"?', "close case"],
    nested: [{ blocks: { $not: { $contains: "closecase" } } }, 'Did you mean "close_case"?', "closecase"],
    action: [{ actions: { block_urls: { calls: 0 } } }, 'Did you mean "block_url"?', "block_urls"],
    listed: [{ actions: [{ block: "lookup_domain" }] }, 'Did you mean "look_up_domain"?', "lookup_domain"],
    mock: [{ given: { mocks: { ask_analist: {} } }, expect: success }, 'Did you mean "ask_analyst"?', "ask_analist"],
    kind: [{ prompts: { score_links: { calls: 0 } } }, "is listed under callees", "score_links"],
    operator: [{ log: { $has: "x" } }, 'no operator "$has"', "$has"],
  };
  const tests = Object.fromEntries(Object.entries(slips).map(([name, [one]]) => [name, one]));
  const { scratch, results } = withTests({ ...tests, sound: { actions: { "detonate url": { calls: 0 } } } });
  const { sound, ...others } = results();
  expect(sound.status).toBe("pass");
  for (const [name, [, message, line]] of Object.entries(slips)) {
    expect(others[name]).toMatchObject({ status: "error", message: expect.stringContaining(message) });
    expect(scratch.read("own.test.yaml").split("\n")[others[name].message.split(":")[1] - 1]).toContain(line);
  }
});

test("a file that cannot be read is an error of its playbook, and the other files still run", () => {
  const scratch = new Scratch("playbooks");
  scratch.write("tests/a.test.yaml", "version: 2\nplaybook: ../Host_Isolation.json\ntests: [{}]");
  scratch.write("tests/b.test.yml", "playbook: Host_Isolation.json\ntests: [{}]");
  scratch.write("tests/alerts.test.yaml", "rule_files: [alerts.yml]\ntests: [{ interval: 1m }]");
  scratch.write("tests/c.test.yaml", "playbook: a\ntests:\n\t- name: a");
  const { code, result } = scratch.json(["test", "tests", "Host_Isolation.py"]);
  expect([code, ...result.playbooks]).toMatchObject(
    [
      2,
      { path: "Host_Isolation.json", message: /newer soarctl/, tests: [{ status: "pass" }, { status: "pass" }] },
      { path: "tests/b.test.yml", status: "error", message: /no file Host_Isolation.json/ },
      { path: "tests/c.test.yaml", status: "error", message: /Indent with spaces/ },
    ].map((one: any) => (one.message ? { ...one, status: "error", message: expect.stringMatching(one.message) } : one)),
  );
  expect(new Scratch().run(["test"])).toMatchObject({ code: 2, stderr: expect.stringContaining("No test found") });
});

test("an exception fails a test unless it is expected", () => {
  const { results } = withTests(
    {
      unexpected: { status: "failed" },
      other: { exception: "KeyError" },
      byType: { exception: "AttributeError" },
      byFields: { exception: { message: { $contains: "replace" }, line: 6 } },
    },
    { playbook: "custom_functions/defang_url.py", given: { inputs: { url: 5 } } },
  );
  const all = results();
  expect(Object.values(all).map(({ status }) => status)).toEqual(["fail", "fail", "pass", "pass"]);
  expect(all.unexpected.failures[0].got).toMatch(/^AttributeError: .*defang_url\.py:6\)$/);
});

test("--order finds a race, and names the order that shows it", () => {
  const expectation = { outputs: { last: "second" } };
  const tests = { racing: expectation, fixed: { given: { order: "started" }, expect: expectation } };
  const { scratch, results } = withTests(tests, { playbook: "race.py", given: {} });
  scratch.write("race.py", RACE);
  expect(scratch.json(["test", "own.test.yaml"]).first).toMatchObject({
    status: "pass",
    coverage: { blocks: { covered: 1, total: 1 } },
  });
  expect(results("--order")).toMatchObject({
    racing: { status: "fail", order: "reversed" },
    fixed: { status: "pass" },
  });
});

test("coverage names what was not reached, and fails below the minimum", () => {
  const scratch = new Scratch("playbooks");
  const args = ["test", TRIAGE, "custom_functions", "--name", "link", "--lcov", "lcov.info", "--min-coverage"];
  const { code, stdout } = scratch.run([...args, "81"]);
  expect([code, scratch.run([...args, "80"]).code]).toEqual([1, 0]);
  expect(stdout).toMatch(/defang_url.py +- +- +80% 4\/5 +line 8$/m);
  expect(stdout).toContain("Its tests cover 80% of its lines, which is below the minimum.");
  expect(scratch.read("lcov.info")).toContain("DA:7,1\nDA:8,0\nDA:10,1\nLF:5\nLH:4\nend_of_record\n");
  const [, line] = /^FN:(\d+),close_case$/m.exec(scratch.read("lcov.info")) ?? [];
  expect(scratch.read("Phishing_Triage.py").split("\n")[Number(line) - 1]).toMatch(/^def close_case/);
  expect(scratch.json(["test", "--name", "if the links are harmless"]).first.coverage).toMatchObject({
    blocks: { covered: 5, missed: expect.arrayContaining(["ask_analyst"]) },
    branches: { covered: 2, missed: expect.arrayContaining([{ block: "is_malicious", branch: 1 }]) },
  });
});

test("shards share out every test once", () => {
  const scratch = new Scratch("playbooks");
  const shards = [1, 2, 3].map((at) => namesRun(scratch, "--shard", `${at}/3`));
  expect(shards.map(({ length }) => length)).toEqual([6, 5, 5]);
  expect(shards.flat()).toEqual(namesRun(scratch));
  for (const args of [
    ["--shard", "4/3"],
    ["--name", "no such"],
  ])
    expect(scratch.run(["test", ...args]).code).toBe(2);
});

test("--since follows callers to any depth, and the hook does the same for a commit", () => {
  const scratch = new Scratch("playbooks");
  rmSync(scratch.path("Url_Reputation.test.yaml"));
  scratch.commit();
  const chosen = () => Object.keys(scratch.json(["test", "--since", "HEAD"]).statuses).sort();
  expect(chosen()).toEqual([]);
  scratch.replace("Host_Isolation.test.yaml", "lesser", "minor");
  scratch.replace("custom_functions/defang_url.py", "safe to paste", "harmless to paste");
  expect(chosen()).toEqual(["Host_Isolation", "Phishing_Triage", "defang_url"]);

  expect(scratch.run(["git-setup", "--test"]).code).toBe(0);
  scratch.git("checkout", ".");
  scratch.replace("Host_Isolation.test.yaml", "hostname: laptop-7", "hostname: laptop-8");
  expect(scratch.run(["hook", "test"])).toMatchObject({ code: 0, stdout: "" });
  expect(() => scratch.commit()).toThrow(/laptop-8.*2 tests: 1 passed, 1 failed/s);
});

test("reports for machines keep users' text as text", () => {
  const name = 'a <b> & "c"\n::error::d';
  const { scratch } = withTests({ [name]: { status: "failed" }, slip: { ran: ["x"] }, sound: { status: "success" } });
  const report = (format: string) => scratch.run(["test", "own.test.yaml", "--format", format]).stdout;
  const root: any = parseXml(report("junit")).root;
  expect(root.attributes).toMatchObject({ tests: "3", failures: "1", errors: "1" });
  expect(root.children[1].children[1].attributes.name).toBe(name.replace("\n", " "));
  expect(report("github").trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^::error file=own.test.yaml,line=\d+,title=a <b> & "c"%0A%3A.*expected {2}"failed"%0A/),
    expect.stringMatching(/^::error .*title=slip::.*There is no block "x"/),
    "3 tests: 1 passed, 1 failed, 1 could not run",
  ]);
});

test("a test file as Windows saves it gives the same result, or names the cause", () => {
  const scratch = new Scratch("playbooks");
  const text = scratch.read(TRIAGE);
  scratch.write(TRIAGE, `\ufeff${text.replaceAll("\n", "\r\n").replace("playbook: ", "playbook: .\\")}`);
  expect(scratch.run(["test", TRIAGE]).stdout).toContain("5 tests: 5 passed");
  scratch.write(TRIAGE, Buffer.from(`\ufeff${text}`, "utf16le"));
  expect(scratch.run(["test", "Phishing_Triage.json"]).stdout).toContain("Save it as UTF-8");
});

test("--watch runs again when the playbook changes", async () => {
  const scratch = new Scratch("playbooks");
  const env = { ...process.env, SOARCTL_HOME };
  const watching = spawn(process.execPath, [BIN, "test", "--watch", "--name", "scheme"], { cwd: scratch.root, env });
  onTestFinished(() => void watching.kill());
  let output = "";
  watching.stdout.on("data", (chunk) => (output += chunk));
  await vi.waitFor(() => expect(output).toContain("1 passed"), 60_000);
  scratch.replace("custom_functions/defang_url.py", "hxxp", "hXXp");
  await vi.waitFor(() => expect(output).toContain("1 failed"), 60_000);
});

test("an assistant's test is read-only, and stays in its folder", async () => {
  const scratch = new Scratch("playbooks");
  scratch.write("inner/out.test.yaml", scratch.read(TRIAGE).replace("playbook: ", "playbook: ../"));
  const { client, call } = await connect(scratch.path("inner"));
  const tool = (await client.listTools()).tools.find(({ name }) => name === "playbook_test");
  expect(tool?.annotations?.readOnlyHint).toBe(true);
  expect((await call("playbook_test", {})).text).toContain("outside the folder");
  expect((await call("playbook_test", { lcov: "x" })).text).toContain("only for a person");
});

test("the shipped JSON Schema is current, takes the samples and refuses mistakes", async () => {
  const schema = testJsonSchema();
  await expect(formatted(JSON.stringify(schema), "json")).toMatchFileSnapshot("../../schemas/test.schema.json");
  const isValid = new Ajv({ strict: false }).compile(schema);
  const sample = parse(fixture(`playbooks/${TRIAGE}`));
  expect(isValid(sample)).toBe(true);
  expect(isValid({ ...sample, tests: [{ name: "a", expect: { stauts: "success" } }] })).toBe(false);
});
