import { expect, test } from "vitest";
import { lint } from "../../src/lint/lint.ts";
import { Instance } from "../../src/lint/live/instance.ts";
import { LIVE_RULES, rulesFor } from "../../src/lint/live/rules.ts";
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
};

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
