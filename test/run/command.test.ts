import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

/** One home for all, so that Python is started from nothing only once. */
const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME } };
const GIVEN = `artifacts:
  - cef: { requestURL: "http://bad.example/", destinationDnsDomain: bad.example }
mocks:
  submit_url: { data: [{ job_id: 7 }] }
  get report: { data: [{ score: 90.50 }], summary: { score: 90.50, state: done } }
  ask_analyst: { answers: ["Yes"] }
`;

function triage(given: string) {
  const scratch = new Scratch("playbooks");
  scratch.write("given.yaml", given);
  return scratch.json(["run", "Phishing_Triage.json", "--given", "given.yaml"], shared);
}

test("a playbook runs with its real child, and mocks apply inside it", () => {
  const { code, first } = triage(GIVEN);
  expect(code).toBe(0);
  expect(first).toMatchObject({ path: "Phishing_Triage.json", status: "success", exception: null, unused_mocks: [] });
  expect(first.container.severity).toBe("high");
  expect(first.actions.at(-1)).toMatchObject({
    block: "block_url",
    assets: ["proxy_prod"],
    parameters: [{ url: "http://bad.example/" }],
  });
  expect(first.actions.map(({ playbook }) => playbook)).toContain("Url_Reputation");
});

test.each([
  [
    "mocks:\n  ask_analist: { answers: [Yes] }",
    'given.yaml:2: mocks.ask_analist: There is no block or action "ask_analist". Did you mean "ask_analyst"?',
  ],
  ["mocks:\n  is_malicious: {}", 'given.yaml:2: mocks.is_malicious: The block "is_malicious" calls no action'],
  [`${GIVEN}  block_url: { answers: [Yes] }`, "given.yaml:7: mocks.block_url: This mock answers an action"],
  ["artefacts: []", 'given.yaml:1: artefacts: There is no field "artefacts". Did you mean "artifacts"?'],
  ["artifacts: [{ id: 1 }, { id: 1 }]", "given.yaml:1: artifacts: Two artifacts have the same id."],
  ["now: tomorrow", "given.yaml:1: now: Write a time such as"],
  ["order: [nowhere]", 'given.yaml:1: order.0: There is no block "nowhere".'],
])("a mistake in a scenario is named by its line: %j", (given, message) => {
  const { code, first } = triage(given);
  expect([code, first.status]).toEqual([2, "error"]);
  expect(first.message).toContain(message);
});

test("a custom function runs by itself, with or without its .json", () => {
  const scratch = new Scratch("playbooks");
  const args = ["run", "custom_functions/defang_url.py", "--scenario", '{"inputs": {"url": "http://a.example"}}'];
  const { outputs } = scratch.json(args, shared).first;
  expect(outputs).toEqual({ defanged: "hxxp://a.example" });
  rmSync(scratch.path("custom_functions/defang_url.json"));
  expect(scratch.json(args, shared).first.outputs).toEqual(outputs);
});

test("a lone .py imports from the configured packages, and its exception reads with its line", () => {
  const scratch = new Scratch();
  scratch.write("soarctl.yaml", "run: { packages: vendor }\n");
  scratch.write("vendor/pytz/__init__.py", "WORD = 'real\\x1b[2J'\n");
  scratch.write("Lone.py", "def on_start(container):\r\n    import pytz\r\n    raise ValueError(pytz.WORD)\r\n");
  const { code, stdout } = scratch.run(["run", "Lone.py"], shared);
  expect(code).toBe(1);
  expect(stdout).toContain("ValueError: real\\u001b[2J\n      Lone.py:3: raise ValueError(pytz.WORD)");
});

test("the snapshot is private, and one that is damaged or open to others is made again", () => {
  const scratch = new Scratch("playbooks");
  const file = scratch.path(".soarctl/cache/python.snapshot");
  const ranOn = () => {
    expect(scratch.run(["run", "Phishing_Triage.json"]).code).toBe(0);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    return statSync(file).ino;
  };
  const first = ranOn();
  const good = readFileSync(file);
  expect(ranOn()).toBe(first);
  writeFileSync(file, Buffer.from(good).fill(1, 3_000_000, 3_000_010));
  ranOn();
  expect(readFileSync(file).equals(good)).toBe(true);
  chmodSync(file, 0o666);
  ranOn();
}, 120_000);

test("an assistant runs a playbook with a scenario in the call, and no file outside its folder", async () => {
  const { client } = await connect(new Scratch("playbooks").root, ["--enable", "playbook_run"]);
  const tool = (await client.listTools()).tools.find(({ name }) => name === "playbook_run");
  expect(tool?.annotations?.readOnlyHint).toBe(true);
  const call = async (input: object) =>
    JSON.stringify(
      await client.callTool({ name: "playbook_run", arguments: { path: "Phishing_Triage.json", ...input } }),
    );
  expect(await call({ scenario: { artifacts: [{ cef: { requestURL: "http://a.example" } }] } })).toContain(
    "keeps 1 of 1",
  );
  const outside = new Scratch();
  outside.write("given.yaml", "{}");
  expect(await call({ given: outside.path("given.yaml") })).toContain("is outside the folder");
});

test("a secret in the code stays out of a log, and a scenario's made-up one does not", () => {
  const scratch = new Scratch();
  const outputOf = (value: string, ...options: string[]) => {
    scratch.write(
      "sign.py",
      `def sign(password=None):\n    api_key = ${value}\n    return {"sent": api_key, "password": password}\n`,
    );
    return scratch.json(["run", "sign.py", "--scenario", '{"inputs": {"password": "made-up-1"}}', ...options], shared)
      .first.outputs;
  };
  expect(outputOf("None")).toEqual({ sent: null, password: "made-up-1" });
  expect(outputOf('"Zq7x41PlantedValue"').sent).toContain("redacted");
  expect(outputOf('"Zq7x41PlantedValue"', "--show-secrets").sent).toBe("Zq7x41PlantedValue");
});
