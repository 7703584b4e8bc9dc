import { expect, test } from "vitest";
import { buildPlaybook } from "../../src/author/spec/build.ts";
import { lint } from "../../src/lint/lint.ts";
import { Instance } from "../../src/lint/live/instance.ts";
import { LIVE_RULES, rulesFor } from "../../src/lint/live/rules.ts";
import { missingCallee } from "../../src/lint/rules/missing-callee.ts";
import { toInstance } from "../../src/refactor/instance-names.ts";
import { action, child, customFunction, decision, playbook } from "../support/graphs.ts";

const port = (name: string, contains: string[] = [], extra = {}) => ({ name, contains, ...extra });
const lookup = {
  name: "lookup ip",
  type: "investigate",
  parameters: [port("ip", ["ip"], { required: true }), port("depth")],
  outputs: [
    port("data.*.peer", ["ip"]),
    port("data.*.sample", ["hash"]),
    port("data.*.owner.name"),
    port("summary.raw"),
  ],
};
const CATALOGUE = {
  version: 1,
  instance: "prod",
  assets: [
    { name: "intel", app: 1, disabled: false },
    { name: "retired", app: 1, disabled: true },
  ],
  apps: [{ id: 1, name: "Intel", actions: [lookup] }],
  functions: [{ name: "local/split", parameters: [port("text")], outputs: [port("item")] }],
  playbooks: ["shared/Notify"],
  lists: ["allowed hosts"],
  labels: ["events"],
  roles: ["Incident Commander"],
  users: ["ana"],
  statuses: ["new", "closed"],
  severities: ["high"],
  workbooks: ["Phishing"],
  cefFields: ["sourceAddress"],
};

const built = (block: object) => buildPlaybook({ start: "a", blocks: { a: { ...block, next: "end" } } }).playbook;
const asking = (approver: object) => built({ type: "prompt", message: "m", ...approver });
const calling = (calls: object) => built({ type: "api", calls });

const look = (name: string, parameters: object, asset = "intel") => action(name, "lookup ip", asset, parameters);
const after = (ip: string) => playbook([look("first", { ip: "192.0.2.1" }), look("second", { ip })]);
const inList = (name: string) => playbook([decision("known", [["yes", ["container:name", "in", name]]])]);

async function findings(graph, mapping = {}, catalogue: any = CATALOGUE) {
  const files = { name: "p", jsonPath: "p.json", pythonPath: "p.py", json: JSON.stringify(graph), playbook: graph };
  const found = await lint(files, rulesFor(new Instance(catalogue, toInstance(mapping))));
  return found.map(({ rule, message }) => `${rule}: ${message}`);
}

const FAULTY: [string, object, string][] = [
  ["unknown-asset", playbook([look("a", { ip: "1" }, "intell")]), 'Did you mean "intel"?'],
  ["unknown-asset", playbook([look("a", { ip: "1" }, "retired")]), "is disabled on prod"],
  ["unknown-action", playbook([action("a", "block ip", "intel", {})]), 'the app Intel has no action "block ip"'],
  ["unset-parameter", playbook([look("a", { depth: "2" })]), 'requires the parameter "ip"'],
  ["unknown-parameter", playbook([look("a", { ip: "1", dept: "2" })]), 'Did you mean "depth"?'],
  ["unknown-parameter", playbook([customFunction("a", "split", { txt: "x" })]), 'Did you mean "text"?'],
  ["unlisted-output", after("first:action_result.data.*.pear"), 'Did you mean "data.*.peer"?'],
  ["type-mismatch", after("first:action_result.data.0.sample"), 'gives hash, but the parameter "ip" takes ip'],
  ["not-installed", playbook([customFunction("a", "merge", {})]), 'no custom function "local/merge"'],
  ["not-installed", playbook([child("a", "Notify", {})]), 'it has "shared/Notify", so map the repository'],
  ["unknown-list", inList("custom_list:allowed host"), 'Did you mean "allowed hosts"?'],
  ["unknown-label", playbook([], undefined, { labels: ["mail"] }), 'prod has no label "mail"'],
  ["unknown-role", asking({ role: "Incident Comander" }), 'Did you mean "Incident Commander"?'],
  [
    "unknown-role",
    calling({ set_owner: { user: { type: "role", value: "ana" }, _internal: ["container"] } }),
    'no role "ana"',
  ],
  ["unknown-user", asking({ user: "anna" }), 'Did you mean "ana"?'],
  ["unknown-status", calling({ set_status: { status: "clsoed" } }), 'Did you mean "closed"?'],
  ["unknown-status", built({ type: "code", code: 'phantom.set_status(container, "done")' }), 'no status "done"'],
  ["unknown-severity", calling({ set_severity: { severity: "hihg" } }), 'Did you mean "high"?'],
  ["unknown-severity", playbook([decision("bad", [["yes", ["container:severity", "==", "critical"]]])]), '"critical"'],
  ["unknown-workbook", calling({ promote: { template: "Phising" } }), 'Did you mean "Phishing"?'],
  ["unknown-cef-field", playbook([look("a", { ip: "artifact:*.cef.sourceAdress" })]), 'did you mean "sourceAddress"?'],
  [
    "app-mismatch",
    built({
      type: "action",
      action: "lookup ip",
      asset: "intel",
      app: "Intel",
      app_id: 1,
      action_type: "contain",
      parameters: { ip: "1" },
    }),
    'it is "investigate"',
  ],
];

test.each(FAULTY)("%s finds its fault, and nothing else does", async (rule, graph, message) => {
  const found = await findings(graph);
  expect(found).toEqual([expect.stringContaining(message)]);
  expect(found[0].startsWith(`${rule}: `)).toBe(true);
  expect(await findings(graph, {}, { version: 1, instance: "unreadable" })).toEqual([]);
});

test("every rule has a faulty case", () => {
  expect(new Set(FAULTY.map(([rule]) => rule))).toEqual(new Set(LIVE_RULES.map(([{ name }]) => name)));
});

test.each(["data.*.peer", "data.0.peer", "data.*.owner", "summary.raw.inner", "parameter.ip", "message", "data"])(
  "the output %s is accepted",
  async (path) => {
    expect(await findings(after(`first:action_result.${path}`))).toEqual([]);
  },
);

test("names are checked as the mapping would send them", async () => {
  const graph = playbook([look("a", { ip: "1" }, "intel_dev"), child("b", "Notify", {})], undefined, { labels: ["x"] });
  const mapping = { assets: { intel_dev: "intel" }, repositories: { local: "shared" }, labels: { x: "events" } };
  expect(await findings(graph, mapping)).toEqual([]);
  expect(await findings(graph, { ...mapping, assets: { intel_dev: "gone" } })).toEqual([
    expect.stringContaining('no asset "gone" (mapped from "intel_dev")'),
  ]);
});

test("a name that is worked out, or spelt in another case, is no finding", async () => {
  const graphs = [
    asking({ user: "container_owner" }),
    asking({ user: "playbook_input:who" }),
    calling({ set_status: { status: "Closed" } }),
  ];
  for (const graph of graphs) expect(await findings(graph)).toEqual([]);
});

test("a required parameter with a default must be in the block, unless an earlier catalogue does not say so", async () => {
  const catalogueWith = (extra: object) => ({
    ...CATALOGUE,
    apps: [
      {
        id: 1,
        name: "Intel",
        actions: [{ ...lookup, parameters: [port("depth", [], { required: false, ...extra })] }],
      },
    ],
  });
  const graph = playbook([look("a", {})]);
  expect(await findings(graph, {}, catalogueWith({ default: 2 }))).toEqual([expect.stringContaining("its default, 2")]);
  expect(await findings(graph, {}, catalogueWith({}))).toEqual([]);
});

test("a child that is on the instance is not missing", () => {
  const graph = playbook([child("a", "Notify", {})]);
  const files = { name: "p", jsonPath: "p.json", pythonPath: "p.py", json: JSON.stringify(graph), playbook: graph };
  const empty = () => ({ certain: true, isWhole: true, isOwn: true, find: () => undefined, names: () => [] });
  const rulesWith = (playbooks: string[]) =>
    lint(
      files,
      [[missingCallee, "error"], ...rulesFor(new Instance({ ...CATALOGUE, playbooks }, toInstance({})))],
      empty,
    ).map(({ rule }) => rule);
  expect([rulesWith(["local/Notify"]), rulesWith([]).sort()]).toEqual([[], ["missing-callee", "not-installed"]]);
});

test("a classic playbook's assets and actions are checked where its Python writes them out", () => {
  const calls = [
    'phantom.act("lookup ip", assets=["Intel"])',
    'phantom.act(action="lookup ip", parameters=[], assets=["intel", "intell"])',
    'phantom.act("block ip", assets=["intel"])',
    'phantom.act(container["name"], assets=["intel", container["label"]])',
    '# phantom.act("block ip", assets=["gone"])',
    'assets = ["laptop-7"]',
  ];
  const python = `import phantom.rules as phantom\ndef on_start(container):\n    ${calls.join("\n    ")}\n`;
  const files = { name: "p", jsonPath: "p.json", pythonPath: "p.py", json: "{}", python };
  expect(lint(files, rulesFor(new Instance(CATALOGUE as any, toInstance({}))))).toMatchObject([
    { rule: "unknown-asset", severity: "warning", line: 4, message: expect.stringContaining('Did you mean "intel"?') },
    { rule: "unknown-action", severity: "warning", line: 5 },
  ]);
});
