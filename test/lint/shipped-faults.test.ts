// Faults of the kinds that real fix commits put right, each beside its fix.
import { expect, test } from "vitest";
import { block, lookup, note } from "../../fixtures/rules/case.ts";
import { lint } from "../../src/lint/lint.ts";
import { RECOMMENDED } from "../../src/lint/presets.ts";
import { secretsIn } from "../../src/lint/secrets.ts";
import { Scratch } from "../support/cli.ts";
import { action, api, child, code, decision, filter, playbook, prompt } from "../support/graphs.ts";

const findings = (graph: any) =>
  lint(
    { name: "A", jsonPath: "A.json", pythonPath: "A.py", json: "{}", playbook: graph, graphOnly: true },
    RECOMMENDED,
  );
const rules = (graph: any) => findings(graph).map(({ rule, severity }) => `${severity} ${rule}`);
const ANSWER = "ask:action_result.summary.responses.0";
const ask = () => prompt("ask", "Analyst", "Look at it", [], "Block?");

function inFolder(graphs: Record<string, any>): string[] {
  const scratch = new Scratch();
  for (const [name, graph] of Object.entries(graphs)) scratch.add(name, graph);
  const [whole, alone] = [[], ["Parent.json"]].map(
    (paths) => scratch.json(["check", ...paths]).result.playbooks.find(({ name }) => name === "Parent").findings,
  );
  expect(alone).toEqual(whole);
  return whole.map(({ message }) => message);
}

test("code that only passes a prompt's answer on does not test it", () => {
  const reading = (body: string) => code("read", [ANSWER], ["reason"], `    read__reason = 1\n    ${body}\n`);
  expect(rules(playbook([ask(), reading("pass"), block("192.0.2.1")]))).toEqual(["warning untested-prompt"]);
  expect(rules(playbook([ask(), reading("if not success: return"), block("192.0.2.1")]))).toEqual([]);
  const agreed = decision("split", [["agreed", ["read:custom_function:reason", "==", "1"]]]);
  const blocks = [ask(), reading("pass"), agreed, block("192.0.2.1")];
  expect(rules(playbook(blocks, ["start > ask > read > split.0 > block > end"]))).toEqual([]);
});

test("a look-up needs the answer to a yes-or-no question too", () => {
  const question = ask();
  question.data.responses[0].responseType = "yes/no";
  expect(rules(playbook([question, lookup()]))).toEqual(["warning untested-prompt"]);
  question.data.responses[0].responseType = "message";
  expect(rules(playbook([question, lookup()]))).toEqual([]);
});

test("a datapath that still has the editor's blank", () => {
  expect(rules(playbook([lookup(), note("lookup:action_result.summary.{summaryVar}")]))).toEqual([
    "error malformed-datapath",
  ]);
});

test("a required parameter that the editor sends as `undefined`", () => {
  const graph = playbook([lookup()]);
  const [node] = Object.values<any>(graph.coa.data.nodes).filter(({ type }) => type === "action");
  node.data.requiredParameters = ["ip"];
  expect(findings(graph)).toMatchObject([{ rule: "empty-field", message: expect.stringContaining("`undefined`") }]);
});

test("an empty condition is an error only if something lies behind it", () => {
  const blocks = () => [
    filter("split", [
      ["some", ["container:name", "==", "x"]],
      ["none", ["", "==", ""]],
    ]),
    block("192.0.2.1"),
  ];
  expect(rules(playbook(blocks(), ["start > split.0 > block > end"]))).toEqual(["warning empty-field"]);
  expect(rules(playbook(blocks(), ["start > split.1 > block > end"]))).toContain("error empty-field");
});

test("a cycle among blocks that never run", () => {
  const blocks = [note("container:name", "a"), note("container:name", "b")];
  expect(rules(playbook(blocks, ["start > end", "a > b > a"]))).toContain("error cycle");
});

test("any CEF field can break out of SPL", () => {
  const query = { template: 'index=net src="{0}"', parameters: ["artifact:*.cef.sourceAddress"] };
  expect(rules(playbook([action("search", "run query", "splunk", { query })]))).toEqual(["warning unescaped-data"]);
});

test("an undefined name comes with the variables that its block has", () => {
  const inputs = ["container:name", "artifact:*.cef.sourceAddress"];
  const [{ message }] = findings(playbook([code("work", inputs, ["total"], "    work__total = len(addresses)\n")]));
  expect(message).toContain("(the block has name_value, container_artifact_cef_item_0, work__total)");
});

test.each(['password   = "w1nter-Gate!"', 'db_pass = "w1nter-Gate!"', '"Bearer qWErtyuioPAsdfghjkLZxcvb"'])(
  "%s is a secret",
  (text) => expect(secretsIn(text)).toHaveLength(1),
);

test("a child whose words were moved is offered under its new name", () => {
  const leaf = playbook([note("container:name")]);
  const Parent = playbook([child("call", "Quick_Mail_Header_Lookup", {})]);
  expect(inFolder({ Parent, Mail_Header_Lookup_Dispatch: leaf, Big_Vendor_Mail_Header_Lookup: leaf })).toEqual([
    expect.stringContaining("did you mean `Mail_Header_Lookup_Dispatch`?"),
  ]);
});

test("the author's prefix or repository id, left in what is published", () => {
  const leaf = playbook([note("container:name")]);
  const calling = (...calls: [string, number][]) => {
    const blocks = calls.map(([playbookRepoName, playbookRepo], at) => {
      const call = child(`call_${at}`, `Child_${at}`, {});
      Object.assign(call.data, { playbookRepoName, playbookRepo });
      return call;
    });
    return inFolder({ Parent: playbook(blocks), Child_0: leaf, Child_1: leaf });
  };
  expect(calling(["community", 1], ["community", 1])).toEqual([]);
  expect(calling(["community", 2])).toEqual([expect.stringContaining("has the id 2 here, but 1")]);
  expect(calling(["community", 1], ["local", 2])).toEqual([expect.stringContaining("Child_1 is called from local")]);
});

test("an owner that is stored in two parts is not an empty field", () => {
  const assign = (value: string) => {
    const owner = api("assign", { set_owner: { "user.type": "role", "user.value": value } });
    owner.data.utilities.set_owner.fields = [{ name: "user", required: true }];
    return rules(playbook([owner], ["start > assign > end"]));
  };
  expect(assign("Analyst")).toEqual([]);
  expect(assign("")).toEqual(["error empty-field"]);
});
