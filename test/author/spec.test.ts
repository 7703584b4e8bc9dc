import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expandBlock, shrinkBlock } from "../../src/author/blocks/block.ts";
import { WORKING_KINDS } from "../../src/author/blocks/kinds.ts";
import { releaseNamed } from "../../src/author/releases.ts";
import { describePlaybook } from "../../src/author/spec/describe.ts";
import { specJsonSchema } from "../../src/author/spec/json-schema.ts";
import { specOf } from "../../src/author/spec/pair.ts";
import { readTyped, writeYaml } from "../../src/author/yaml.ts";
import { compile } from "../../src/compile/compile.ts";
import { diffVersions } from "../../src/diff/diff.ts";
import { dialectOf } from "../../src/playbook/versions/dialect.ts";
import { storedBy } from "../../src/playbook/versions/features.ts";
import { built, formatted, node, nodesOf, saved } from "./samples.ts";

const FIXTURES = ["Phishing_Triage", "Url_Reputation", "Host_Isolation", "Finding_Response", "Incident_Summary"];

function expectRoundTrip({ playbook, python }: any) {
  const { spec } = specOf(playbook, python);
  const again = built(writeYaml(spec));
  expect(
    diffVersions({ playbook, python }, again).changes.filter(
      ({ impact }) => impact === "behaviour" || impact === "notes",
    ),
  ).toEqual([]);
  expect(again.python).toBe(python);
  return spec;
}

test.each(FIXTURES)("%s comes back from its spec with the same Python", (name) => {
  expect(expectRoundTrip(saved(name)).saved_python).toBeUndefined();
});

test.each(WORKING_KINDS.map((kind) => [kind.name, kind]))(
  "%s shrinks back to what it was expanded from",
  (type, { example }: any) => {
    const editor = { ...storedBy("5.0.23"), dialect: dialectOf({ coa: { schema: "5.0.23", data: { nodes: {} } } }) };
    const block = expandBlock({ type, ...example }, { id: "2", name: "step" }, editor);
    expect(shrinkBlock(block, editor)).toEqual({ type, ...example });
  },
);

test.each<[string, (data: any, top: any) => void]>([
  [
    "unknown fields",
    (data, top) => {
      top.future = { deep: [1, null] };
      data.nodes[3].data.advanced.future = true;
      data.nodes[2].data.conditions[0].comparisons[0].future = "x";
      data.edges[0].future = 1;
    },
  ],
  ["an unknown operator", (data) => (data.nodes[2].data.conditions[0].comparisons[0].op = "matches")],
  ["a half-filled block", (data) => delete data.nodes[4].data.action],
  ["a filter with no branch", (data) => (data.nodes[2].data.conditions = [])],
  ["a dangling edge", (data) => data.edges.push({ sourceNode: "3", targetNode: "77" })],
  ["an edge twice", (data) => data.edges.push(data.edges[0])],
  ["a block named end", (data) => (data.nodes[10].data.functionName = "end")],
  ["a name with punctuation", (data) => (data.nodes[3].data.functionName = "playbook_Lab_#5.3_1")],
  ["one name twice", (data) => (data.nodes[10].data.functionName = data.nodes[11].data.functionName)],
  [
    "code on Start and End",
    (data) => {
      data.nodes[0].customCode = "def on_start(container):\n    return";
      data.nodes[1].userCode = '\tx = """\n  a\n"""\r\n';
    },
  ],
  ["no blocks", (data) => Object.assign(data, { nodes: {}, edges: [], customCode: "import json" })],
])("a playbook with %s loses nothing", (_what, change) => {
  const { playbook } = saved("Phishing_Triage");
  change(playbook.coa.data, playbook);
  expect(expectRoundTrip({ playbook, python: compile(playbook).python }).saved_python).toBeUndefined();
});

test("Python that the graph does not give is carried, and is not put on a changed graph", () => {
  const { playbook, python } = saved("Phishing_Triage");
  playbook.coa.data.nodes[4].type = "teleport";
  const spec = expectRoundTrip({ playbook, python: python.replace("import json", "import json, re") });
  expect(() => built(writeYaml({ ...spec, category: "Other" }))).toThrow(
    /spec.yaml:\d+: saved_python: .*would not have your changes/,
  );
});

test("any text survives YAML", () => {
  const unit = fc.constantFrom(
    ..."\n\n  \t\r#:-|>\"'\\{[*&a0.é\u0085\u2028\ufeff\0😀",
    "```",
    "---",
    "<<",
    "null",
    "...",
  );
  const property = fc.property(fc.string({ unit, maxLength: 14 }), (text) => {
    const value = { a: text, b: { c: [text, "x"], [text]: text }, required: [{ name: text }] };
    expect(readTyped(writeYaml(value), "x").value).toEqual(value);
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});

test("typed code is indented, but its multi-line strings are not", () => {
  const pair = built(
    "start: a\nblocks:\n  a:\n    type: code\n    code: |\n      if x:\n          y = '''\n      two\n      '''\n",
  );
  expect(node(pair, "a").userCode).toBe("\n    if x:\n        y = '''\ntwo\n'''\n\n");
});

test("text that looks like a number keeps its spelling", () => {
  const pair = built(
    "python: 3.10\nblocks:\n  a: {type: action, action: x, parameters: {pin: 007, id: 12345678901234567890, n: 5}}",
  );
  expect(pair.playbook.coa.python_version).toBe("3.10");
  expect(node(pair, "a").data.parameters).toEqual({ pin: "007", id: "12345678901234567890", n: 5 });
});

test("optional joins are stored as each editor stores them", () => {
  const joins = (soar: string) =>
    nodesOf(built(`soar: ${soar}\nblocks:\n  a: {type: code}\n  b: {type: code, optional: a}`)).at(-1).data.advanced
      .notRequiredJoins;
  expect([joins("7.0"), joins("7.1")]).toEqual([["a"], ["2"]]);
});

test.each([
  ["6.2", "5.0.12"],
  ["6.2.0", "5.0.11"],
  ["6.4.1.342", "5.0.20"],
  ["5.0.15", "5.0.15"],
  ["8.6", "5.0.23"],
])("SOAR %s writes schema %s", (name, schema) => expect(releaseNamed(name).schema).toBe(schema));

test.each([
  [
    "start: a\nblocks:\n  a:\n    type: formt",
    ':4: blocks.a.type: There is no block type "formt". Did you mean "format"?',
  ],
  [
    "blocks:\n  a:\n    type: format\n    templte: x",
    ':4: blocks.a.templte: There is no field "templte". Did you mean "template"?',
  ],
  [
    "blocks:\n  alpha: {type: code}\n  b:\n    type: code\n    next: alpah",
    ':5: blocks.b.next: There is no block "alpah". Did you mean "alpha"?',
  ],
  ["blocks:\n  a:\n    type: action", ":2: blocks.a.action: This field is required."],
  ["blocks:\n  a:\n    type: filter\n    branches:\n      - if: a == b and c == d", ":5: blocks.a.branches.0.if: "],
  ["blocks:\n  a:\n    type: api\n    calls:\n      set_severty: {}", 'Did you mean "set_severity"?'],
  ["blocks:\n  a: {type: code}\n  a: {type: code}", ':3: "a" is given twice'],
  ["blocks:\n  a:\n    type: format\n    template: {0} items", ":4: is not valid YAML"],
  ["soar: 6.1\nblocks:\n  a: {type: action, action: x, loop: {}}", ":3: blocks.a.loop: This needs SOAR 6.2 or later."],
  ["soar: 6.2\nschema: 5.0.23", ":2: schema: This is not a schema of SOAR 6.2"],
  ["blocks:\n  a: {type: action, action: x, parameters: {body: Hello, world}}", ':2: "world" has no value'],
  ["```yaml\ntags:\n  -\n```", ":3: tags.0: This field has no value"],
  ["spec: 2", ":1: spec: This spec is from a newer soarctl"],
  ["blocks: &a\n  x: *a", "aliases cannot be followed"],
])("a mistake is reported by line: %j", (text, message) => {
  expect(() => built(text)).toThrow(message);
});

test("the shipped JSON Schema is current, takes specs and refuses mistakes", async () => {
  const schema = specJsonSchema();
  await expect(formatted(JSON.stringify(schema), "json")).toMatchFileSnapshot("../../schemas/spec.schema.json");
  const isValid = new Ajv({ strict: false }).compile(schema);
  for (const { playbook, python } of FIXTURES.map(saved)) expect(isValid(specOf(playbook, python).spec)).toBe(true);
  expect(isValid({ blocks: { a: { type: "format", templte: "x" } } })).toBe(false);
});

test("an owner with a type has a short form", () => {
  const calls = { set_owner: { user: { type: "role", value: "Responders" }, _internal: ["container"] } };
  const { playbook, python } = built(
    JSON.stringify({ start: "own", blocks: { own: { type: "api", calls, next: "end" } } }),
  );
  expect(python).toContain('phantom.set_owner(container=container, role="Responders")');
  expect(describePlaybook(playbook, compile(playbook).state).blocks?.own).toEqual({ type: "api", calls, next: "end" });
});
