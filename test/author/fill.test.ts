import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { decodePayload } from "../../src/author/clipboard/payload.ts";
import { Scratch } from "../support/cli.ts";
import { startSandbox } from "../support/sandbox.ts";

const PROXY = "00000000-0000-4000-8000-000000000002";
const BLOCK_URL = {
  type: "action",
  action: "block url",
  asset: "proxy_prod",
  parameters: { url: "artifact:*.cef.requestURL" },
};
const KNOWN = { ...BLOCK_URL, app: "Web Proxy", app_id: PROXY, action_type: "contain", required: ["url"] };
const COMPLETE = {
  connector: "Web Proxy",
  connectorId: PROXY,
  actionType: "contain",
  requiredParameters: [{ data_type: "string", field: "url" }],
};

const specOf = (block: object, more = {}) =>
  JSON.stringify({ start: "a", blocks: { a: { ...block, next: "end" } }, ...more });
const building = (name: string, block: object, more = {}) => ["new", "--name", name, "--spec", specOf(block, more)];
const dataIn = (scratch: Scratch, name: string) => JSON.parse(scratch.read(`${name}.json`)).coa.data.nodes[2].data;
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const OFFLINE = { SPLUNK_SOAR_URL: "", SPLUNK_SOAR_API: "" };

test("a sibling fills an action, only its app if it runs another action, and nothing if siblings disagree", () => {
  const scratch = new Scratch();
  expect(rulesOf(scratch.json(building("Early", BLOCK_URL)).first)).toEqual(["incomplete-block"]);
  scratch.commit();
  scratch.run([...building("Known", KNOWN), "--out", "elsewhere"]);
  scratch.write("Broken.json", '{"coa": ');
  expect(scratch.json(building("Fresh", BLOCK_URL)).first.findings).toEqual([]);
  expect(dataIn(scratch, "Fresh")).toMatchObject(COMPLETE);
  expect(scratch.read("Fresh.py")).toContain("is not None");
  expect(scratch.json(["check", "Early.json", "--fix"]).first).toMatchObject({ fixed: 1, findings: [] });
  expect(scratch.read("Early.py").includes("is not None")).toBe(true);

  expect(rulesOf(scratch.json(building("Undo", { ...BLOCK_URL, action: "unblock url" })).first)).toEqual([
    "incomplete-block",
  ]);
  expect(dataIn(scratch, "Undo")).toMatchObject({ connectorId: PROXY, actionType: "", requiredParameters: [] });

  scratch.run(building("Newer", { ...KNOWN, required: ["days", "url"] }));
  expect(scratch.json(building("Part", BLOCK_URL)).first.findings).toMatchObject([{ rule: "incomplete-block" }]);
  expect(dataIn(scratch, "Part")).toMatchObject({ ...COMPLETE, actionType: "" });

  scratch.run(building("Other", { ...KNOWN, app: "Firewall", app_id: "another" }));
  const disputed = scratch.json(building("Late", BLOCK_URL));
  expect([rulesOf(disputed.first), dataIn(scratch, "Late").connector]).toEqual([["incomplete-block"], ""]);
  expect(disputed.stderr).toContain("Other.json disagree");
  expect(existsSync(scratch.path(".soarctl"))).toBe(false);
});

test("a function's and a child's inputs come from the callee, even one of the same run, and an exported spec is left alone", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("custom_functions/defang_url.json", '"item"', '"list"');
  const call = { type: "custom_function", function: "local/defang_url", inputs: { url: "artifact:*.cef.requestURL" } };
  scratch.write("specs/A.yaml", specOf({ type: "playbook", playbook: "local/B" }));
  scratch.write("specs/B.yaml", specOf(call, { inputs: { ip: {} } }));
  scratch.write("specs/C.yaml", specOf(call, { schema: "5.0.23" }));
  const { playbooks } = scratch.json(["new", "specs", "--out", "."]).result;
  expect(dataIn(scratch, "A")).toMatchObject({ playbookType: "data", inputs: { ip: { datapaths: [] } } });
  const { values, utilities } = dataIn(scratch, "B");
  expect(values.defang_url).toEqual({ url: "artifact:*.cef.requestURL", brackets: null });
  expect(utilities.defang_url.fields[0]).toMatchObject({
    inputType: "list",
    dataTypes: ["url"],
    description: "The link.",
  });
  expect(dataIn(scratch, "C").values.defang_url).toEqual(call.inputs);
  expect(playbooks.map((entry) => rulesOf(entry).includes("incomplete-block"))).toEqual([false, false, true]);
  scratch.run(["check", "C.json", "--fix"]);
  expect(dataIn(scratch, "C").utilities).toEqual(utilities);
});

test("another asset drops the old app's details, and a default that was cleared stays cleared", () => {
  const scratch = new Scratch();
  const required = ["url", { name: "notify", type: "boolean", default: true }];
  scratch.run(building("P", { ...KNOWN, required }));
  scratch.run(building("Dev", { ...KNOWN, required, asset: "proxy_dev" }));
  scratch.run(["edit", "P.json", "{op: set, name: a, block: {asset: proxy_dev}}"]);
  expect(dataIn(scratch, "P")).toMatchObject({ connectorId: PROXY, parameters: { notify: false } });
  const { result } = scratch.json(["edit", "P.json", "{op: set, name: a, block: {asset: firewall}}"]);
  expect(rulesOf(result)).toEqual(["incomplete-block"]);
  expect(dataIn(scratch, "P")).toMatchObject({ connector: "", connectorId: "", requiredParameters: [] });
});

async function sandboxWithDefault() {
  const sandbox = await startSandbox();
  const action = sandbox.store.rows("app_action").find((row) => row.action === "block url");
  action.parameters.days = { data_type: "numeric", required: true, default: 30 };
  return sandbox;
}

test("the instance in use beats a sibling, and the read is audited; a catalogue serves without it", async () => {
  const { scratch, home, run, requests, mcp } = await sandboxWithDefault();
  await run(building("Wrong", { ...KNOWN, app: "Firewall", app_id: "another" }));
  expect(requests).toEqual([]);
  await run(building("Live", BLOCK_URL));
  const filled = dataIn(scratch, "Live");
  expect(filled).toMatchObject({ connectorId: PROXY, actionType: "contain", parameters: { days: 30 } });
  expect(
    home.read(readdirSync(home.root).find((name) => name.startsWith("audit") && !name.includes("lock"))),
  ).toContain("playbook_new");
  expect((await run(["check", "Wrong.json", "--live"])).stdout).toContain("[app-mismatch]");

  const { call } = await mcp(["--toolsets", "vpe"]);
  const built = await call("soar_build_action_block", {
    name: "a",
    action_name: "block url",
    connector_configs: ["proxy_prod"],
    parameters: {},
  });
  expect(decodePayload(built.text.split("\n")[0], "").coa_data.nodes[1].data).toMatchObject({ actionType: "contain" });

  await run(["soar", "catalogue", "save"]);
  const asked = requests.length;
  await run(building("Saved", BLOCK_URL), OFFLINE);
  expect([dataIn(scratch, "Saved"), requests.length]).toEqual([filled, asked]);
});

test("a file that is merely found starts no request, and an instance that refuses is passed over", async () => {
  const { scratch, env, run, json, requests } = await startSandbox();
  scratch.write(".env", `SPLUNK_SOAR_URL=${env.SPLUNK_SOAR_URL}\nSPLUNK_SOAR_API=${env.SPLUNK_SOAR_API}\n`);
  expect(await run(building("A", BLOCK_URL), OFFLINE)).toMatchObject({ code: 0, stderr: "" });
  expect(requests).toEqual([]);
  const refused = await json(building("B", BLOCK_URL), { SPLUNK_SOAR_API: "wrong" });
  expect(refused).toMatchObject({ code: 0, stderr: expect.stringContaining("No block was filled from the instance") });
});

test("push fills a block, in the files too, and refuses one that it cannot fill", async () => {
  const { scratch, run, json, writes } = await sandboxWithDefault();
  await run([...building("Lost", { ...BLOCK_URL, asset: "gone" }), "--out", "lost"], OFFLINE);
  const refused = await json(["push", "lost", "--no-live", "--yes"]);
  expect([refused.code, refused.result.playbooks[0].message, writes()]).toEqual([
    1,
    expect.stringContaining("could not be filled"),
    [],
  ]);

  await run([...building("P", BLOCK_URL), "--out", "own"], OFFLINE);
  const before = scratch.read("own/P.json");
  await run(["push", "own", "--dry-run"]);
  expect(scratch.read("own/P.json")).toBe(before);
  const pushed = await json(["push", "own", "--yes"]);
  expect([pushed.result.playbooks[0], pushed.stderr]).toMatchObject([
    { status: "pushed", filled: ["a"] },
    expect.stringContaining("filled from"),
  ]);
  expect(dataIn(scratch, "own/P")).toMatchObject({ connectorId: PROXY, parameters: { days: 30 } });
  expect((await json(["diff", "own/P.json", "soar:local/P"])).result.playbooks[0].status).toBe("same");
});

test("a pipeline that commits no filled block can go on pushing", async () => {
  const { scratch, run, json } = await startSandbox();
  const statuses = [];
  for (const url of ["one", "two", "two"]) {
    await run(building("P", { ...BLOCK_URL, parameters: { url } }), OFFLINE);
    if (statuses.length < 2) scratch.commit();
    statuses.push((await json(["push", "HEAD:P.json", "--yes"])).result.playbooks[0].status);
  }
  expect(statuses).toEqual(["pushed", "pushed", "unchanged"]);
});

test("status knows a version that a pipeline filled, and who changed it since; pull takes the filled blocks", async () => {
  const { scratch, run, json } = await sandboxWithDefault();
  const write = (url: string) => run([...building("P", { ...BLOCK_URL, parameters: { url } }), "--force"], OFFLINE);
  const entry = async (...args: string[]) => (await json(args)).result.playbooks[0];
  await write("one");
  scratch.commit();
  await run(["push", "HEAD:P.json", "--yes"]);
  expect(await entry("status", "P.json")).toMatchObject({ status: "same", filled: ["a"] });
  await write("two");
  expect((await entry("status", "P.json")).status).toBe("ahead");
  scratch.commit();
  await run(["push", "HEAD:P.json", "--yes"]);
  scratch.git("checkout", "HEAD~");
  expect((await entry("status", "P.json")).status).toBe("behind");
  scratch.git("checkout", "-");
  expect((await entry("pull", "P")).status).toBe("written");
  expect(dataIn(scratch, "P")).toMatchObject({ connectorId: PROXY, parameters: { url: "two", days: 30 } });
});

const NOTE = { type: "format", template: "plain" };

test.each([
  ["it is the last commit", { ...BLOCK_URL, parameters: { url: "one" } }, undefined, []],
  ["no other version has its block", NOTE, { ...NOTE, template: "later" }, []],
  ["the push asks for no live rules", NOTE, { ...NOTE, template: "later" }, ["--no-live"]],
])("a rollback from a version that a push filled is not undone, though %s", async (_, first, later, flags) => {
  const { scratch, run, json } = await startSandbox();
  const commit = async (block: object) => {
    expect((await run([...building("P", block), "--force"], OFFLINE)).code).toBe(0);
    scratch.commit();
  };
  const importFirst = async () =>
    expect((await run(["soar", "playbook", "import", "old/P.tgz", "--force", "--yes"])).code).toBe(0);
  const entry = async (...args: string[]) => (await json(args)).result.playbooks[0];
  await commit(first);
  await run(["pack", "P.json", "--out", "old"]);
  await importFirst();
  await commit({ ...BLOCK_URL, parameters: { url: "two" } });
  expect((await entry("push", "HEAD:P.json", "--yes")).status).toBe("pushed");
  await importFirst();
  if (later) await commit(later);
  const message = expect.stringContaining("rolled back");
  expect(await entry("push", "HEAD:P.json", "--yes", ...flags)).toMatchObject({ status: "refused", message });
  expect(await entry("status", "P.json")).toMatchObject({ message });
});

test("push tests the playbook that it sends, with its blocks filled", async () => {
  const { scratch, run, json, writes } = await sandboxWithDefault();
  await run(building("P", BLOCK_URL), OFFLINE);
  // Only the filled block leaves out a row with no link.
  const expecting = (what: object) =>
    scratch.write(
      "P.test.yaml",
      JSON.stringify({
        playbook: "P.json",
        tests: [{ name: "no link", given: { artifacts: [{ cef: {} }] }, expect: what }],
      }),
    );
  expecting({ actions: [{ action: "block url" }] });
  expect((await run(["test"])).code).toBe(0);
  const { code, result } = await json(["push", "P.json", "--yes"]);
  expect([code, result.playbooks[0].message, writes()]).toEqual([1, expect.stringContaining("blocks filled"), []]);
  expecting({ actions: [] });
  scratch.commit();
  expect((await json(["push", "HEAD:P.json", "--yes"])).result.playbooks).toMatchObject([
    { status: "pushed", tests: [{ status: "pass" }] },
  ]);
});

test("push checks a classic playbook", async () => {
  const { scratch, json, writes } = await startSandbox({ scratch: new Scratch("classic") });
  const file = readdirSync(scratch.root).find((name) => name.endsWith(".py"));
  scratch.write(file, `${scratch.read(file)}\ndef broken(:\n`);
  const { code, result } = await json(["push", file, "--yes"]);
  expect([code, rulesOf(result.playbooks[0]), writes()]).toEqual([1, expect.arrayContaining(["python-syntax"]), []]);
});
