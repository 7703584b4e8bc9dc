import { expect, test } from "vitest";
import { resealed } from "../../bench/restyles.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { Scratch } from "../support/cli.ts";
import { action, code, playbook } from "../support/graphs.ts";

const lookup = (name: string, ip: string) => action(name, "lookup ip", "intel", { ip });
const setIp = (name: string, ip: string) => JSON.stringify({ op: "set", name, block: { parameters: { ip } } });
const both = (scratch: Scratch) => [scratch.read("P.json"), scratch.read("P.py")];

function reseal(scratch: Scratch, change: (graph: any) => void = () => {}) {
  const graph = JSON.parse(scratch.read("P.json"));
  change(graph);
  scratch.write("P.json", soarJson(resealed(graph, scratch.read("P.py"))));
}

/** `one` is in another editor's style. */
function restyledPair({ isSealed = true } = {}) {
  const scratch = new Scratch();
  scratch.add("P", playbook([lookup("one", "artifact:*.cef.ip"), lookup("two", "1.1.1.1")]));
  scratch.replace("P.py", /container_artifact_/g, "event_");
  if (isSealed) reseal(scratch);
  return scratch;
}

const findings = (scratch: Scratch) =>
  scratch.json(["check"]).first.findings.map(({ rule, severity }) => `${severity} ${rule}`);

test("a sealed playbook in a new style draws a notice, and compile leaves it alone", () => {
  const scratch = restyledPair();
  const before = both(scratch);
  expect(scratch.json(["drift"])).toMatchObject({ code: 0, first: { status: "unknown" } });
  expect(findings(scratch)).toEqual(["notice drift-unknown"]);
  for (const flags of [[], ["--force"]]) expect(scratch.json(["compile", ...flags]).first.status).toBe("unchanged");
  expect(both(scratch)).toEqual(before);
});

test("an edit keeps the style of other functions, and says when it rewrites one", () => {
  const scratch = restyledPair();
  expect(scratch.run(["edit", "P.json", setIp("two", "2.2.2.2")]).code).toBe(0);
  expect(scratch.read("P.py")).toMatch(/event_data[\s\S]*2\.2\.2\.2/);
  expect(findings(scratch)).toEqual(["notice drift-unknown"]);
  const { stdout, stderr } = scratch.run(["edit", "P.json", setIp("one", "3.3.3.3")]);
  expect(stdout + stderr).toContain("rewrites the function one, which was in a style that is new to soarctl");
  expect(scratch.json(["drift"]).first.status).toBe("clean");
});

test("a merge keeps the style too", () => {
  const scratch = restyledPair();
  for (const side of ["ours", "theirs"])
    for (const half of ["json", "py"]) scratch.write(`${side}/P.${half}`, scratch.read(`P.${half}`));
  scratch.run(["edit", "ours/P.json", setIp("two", "2.2.2.2")]);
  scratch.run(["edit", "theirs/P.json", "{op: set, name: two, block: {asset: other}}"]);
  expect(scratch.run(["merge", "P.json", "ours/P.json", "theirs/P.json", "--out", "out/P.json"]).code).toBe(0);
  expect(scratch.read("out/P.py")).toMatch(/event_data[\s\S]*2\.2\.2\.2[\s\S]*"other"/);
});

test("adopting an edit elsewhere keeps the style", () => {
  const scratch = restyledPair();
  scratch.replace("P.py", "# Write your custom code here...", "phantom.debug(1)");
  const python = scratch.read("P.py");
  expect(scratch.json(["drift", "--adopt"]).first.adopted).toEqual([{ name: "one", as: "markers" }]);
  expect(scratch.read("P.py")).toBe(python);
});

test("under a stale seal it draws a warning, and is neither rewritten nor resealed without --force", () => {
  const scratch = restyledPair({ isSealed: false });
  const seal = () => JSON.parse(scratch.read("P.json")).coa.data.hash;
  const stale = seal();
  expect(findings(scratch)).toEqual(["warning drift-unknown"]);
  expect(scratch.json(["compile"]).first.status).toBe("refused");
  expect(scratch.run(["edit", "P.json", setIp("one", "3.3.3.3")]).code).toBe(1);
  expect(scratch.run(["edit", "P.json", setIp("two", "2.2.2.2")]).code).toBe(0);
  expect([seal(), scratch.read("P.py")]).toEqual([stale, expect.stringContaining("event_data")]);
  expect(scratch.json(["compile", "--force"]).first.status).toBe("written");
  expect(scratch.json(["drift"]).first.status).toBe("clean");
});

test.each(["# Ask before changing this.", '"""Ask before changing this."""'])(
  "an added %s is drift that only warns",
  (line) => {
    const scratch = new Scratch();
    scratch.add("P", playbook([lookup("one", "1.1.1.1")]));
    scratch.replace("P.py", "    parameters = []", `    ${line}\n    parameters = []`);
    expect(scratch.json(["drift"]).first.status).toBe("drift");
    expect(findings(scratch)).toEqual(["warning drift"]);
  },
);

test("other quotes and spacing do not make a playbook a converted one", () => {
  const scratch = new Scratch();
  scratch.add("P", playbook([lookup("one", "1.1.1.1")], undefined, { data: { origin: { playbook_id: 1 } } }));
  scratch.replace("P.py", '"""\n\n\nimport', '"""\n\nimport');
  scratch.replace("P.py", '"on_finish() called"', "'on_finish() called'");
  scratch.replace("P.py", "1.1.1.1", "6.6.6.6");
  expect(scratch.json(["drift"]).first.status).toBe("drift");
});

test("a function is not rewritten if its custom code needs another editor's variable", () => {
  const scratch = new Scratch();
  scratch.add("P", playbook([code("work", ["container:name"], [], "    phantom.debug(name_value)\n")]));
  for (const half of ["P.json", "P.py"]) scratch.replace(half, /name_value/g, "event_name");
  reseal(scratch);
  expect(findings(scratch)).toEqual(["notice drift-unknown"]);
  const { code: exit, stderr } = scratch.run(["edit", "P.json", "{op: set, name: work, block: {description: Logs.}}"]);
  expect([exit, stderr]).toEqual([1, expect.stringContaining("would not define event_name")]);
});

test("a datapath that only the editor knows is never turned into text", () => {
  const scratch = new Scratch();
  scratch.add("P", playbook([lookup("one", "finding:host.*")]));
  for (const half of ["P.json", "P.py"]) scratch.replace(half, "finding:host", "episode:host");
  reseal(scratch);
  expect(scratch.json(["compile", "--force"]).first.status).toBe("unchanged");
  expect(scratch.run(["edit", "P.json", "{op: set, name: one, block: {asset: other}}"]).code).toBe(1);
});

test("a graph that was edited under its seal is compiled, if its old values give the saved text", () => {
  const scratch = new Scratch();
  scratch.add("P", playbook([lookup("one", "artifact:*.cef.ip"), lookup("two", "1.1.1.1")]));
  reseal(scratch, ({ coa: { data } }) => {
    data.nodes[2].data.parameters = { ip: "3.3.3.3", depth: "2" };
    delete data.nodes[3];
    data.edges = data.edges.slice(0, 1);
  });
  expect(scratch.json(["compile"]).first.status).toBe("written");
  expect(scratch.read("P.py")).not.toMatch(/two|cef/);
});

test("what may be our misreading needs --force, unless git shows the graph that gave it", () => {
  const scratch = new Scratch();
  const written = 'def one(**kwargs):\n    phantom.act("lookup ip", parameters=[{}], name="one", tags=["lab"])';
  scratch.add("P", playbook([action("one", "lookup ip", "intel", {}, { customCode: written })]));
  const saved = scratch.read("P.json");
  const giveBack = () => reseal(scratch, ({ coa }) => delete coa.data.nodes[2].customCode);
  giveBack();
  for (const flags of [[], ["--out", "build"]])
    expect(scratch.json(["compile", ...flags]).first).toMatchObject({
      status: "refused",
      reason: expect.stringContaining("misreads"),
    });
  scratch.write("P.json", saved);
  scratch.commit();
  giveBack();
  scratch.commit("give the block back to the editor");
  expect(scratch.json(["compile"]).first.status).toBe("written");
});

test.each([
  ["shape", (node) => Object.assign(node.data, { connectorConfigs: { primary: "intel" }, loop: "no" })],
  ["type", (node) => Object.assign(node, { type: "hologram" })],
])("a block of an unknown %s is kept as it is, and every command works on the rest", (_, change) => {
  const scratch = new Scratch();
  scratch.add("P", playbook([lookup("odd", "0.0.0.0"), lookup("two", "1.1.1.1")]));
  reseal(scratch, ({ coa }) => change(coa.data.nodes[2]));
  const oddBlock = () => [
    JSON.parse(scratch.read("P.json")).coa.data.nodes[2],
    /def odd[\s\S]*?\n {4}return/.exec(scratch.read("P.py"))[0],
  ];
  const before = oddBlock();
  scratch.commit();
  expect(scratch.json(["drift"]).first).toMatchObject({
    status: "unknown",
    reason: expect.stringContaining("block odd"),
  });
  expect(scratch.json(["compile"]).first.status).toBe("unchanged");
  expect(scratch.run(["edit", "P.json", setIp("two", "2.2.2.2")]).code).toBe(0);
  expect(scratch.run(["edit", "P.json", "{op: disconnect, from: odd, to: two}"]).code).toBe(1);
  expect(oddBlock()).toEqual(before);
  expect(scratch.json(["diff", "--since", "HEAD"]).first.changes.map(({ block }) => block)).toEqual(["two"]);
  for (const command of ["check", "show", "graph", "spec", "pack"])
    expect([command, scratch.run([command, "P.json"]).code]).toEqual([command, 0]);
  scratch.replace("P.py", "2.2.2.2", "6.6.6.6");
  expect(scratch.json(["drift", "P.json"]).first.status).toBe("drift");
});
