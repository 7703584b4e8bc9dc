// What is read behind a decision or filter, and who is asked by a prompt.
import { expect, test } from "vitest";
import { block, external, lookup, note } from "../../fixtures/rules/case.ts";
import { lint } from "../../src/lint/lint.ts";
import { RECOMMENDED } from "../../src/lint/presets.ts";
import { action, api, child, code, customFunction, decision, filter, playbook, prompt } from "../support/graphs.ts";

const findings = (graph: any) =>
  lint(
    { name: "A", jsonPath: "A.json", pythonPath: "A.py", json: "{}", playbook: graph, graphOnly: true },
    RECOMMENDED,
  );
const rules = (graph: any) => findings(graph).map(({ rule }) => rule);
const ADDRESS = "artifact:*.cef.sourceAddress";
const ASKED = "lookup:action_result.parameter.ip";
const bad = ["bad", ["lookup:action_result.summary.score", ">", "5"]];
const behind = (first: any, split: any, work: any) =>
  playbook([first, split, work], [`start > ${first.data.functionName} > split.0 > ${work.data.functionName} > end`]);

test.each([
  ["an action", block(ASKED)],
  ["an action that reads what the look-up was given", block(ADDRESS)],
  ["a child", child("work", "Block", { ip: [ASKED] })],
  ["a custom function", customFunction("work", "tag", { ip: ASKED })],
  ["a code block", code("work", [ASKED], [], "    phantom.debug(1)\n")],
])("%s that works on all the tested rows", (_, work) => {
  expect(rules(behind(lookup(), decision("split", [bad]), work))).toEqual(["decision-as-filter"]);
  expect(findings(behind(lookup(), filter("split", [bad]), work))).toMatchObject([
    { rule: "bypassed-filter", message: expect.stringContaining(`filtered-data:split:condition_1:${ASKED}`) },
  ]);
});

test("an approval on the way picks no rows", () => {
  const agreed = decision("agreed", [["yes", ["ask:action_result.summary.responses.0", "==", "Yes"]]]);
  const blocks = [
    lookup(),
    decision("split", [bad]),
    prompt("ask", "Analyst", "Look", [], "Block?"),
    agreed,
    block(ASKED),
  ];
  expect(rules(playbook(blocks, ["start > lookup > split.0 > ask > agreed.0 > block > end"]))).toEqual([
    "decision-as-filter",
  ]);
});

test("one result is not several rows, and code may pick the rows itself", () => {
  expect(rules(behind(lookup("lookup", "192.0.2.1"), decision("split", [bad]), block(ASKED)))).toEqual([]);
  const picks = code("work", [ASKED, bad[1][0]], [], "    if success:\n        phantom.debug(1)\n");
  expect(rules(behind(lookup(), decision("split", [bad]), picks))).toEqual([]);
});

test("a filter for presence matters only where the empty rows would go on", () => {
  const present = filter("split", [["has", [ADDRESS, "!=", ""]]]);
  const reading = (work: any) => rules(behind(note("container:name"), present, work));
  expect(reading(block(ADDRESS))).toEqual(["bypassed-filter"]);
  expect(reading(block(ADDRESS, { required: ["ip"] }))).toEqual([]);
  expect(reading(block("artifact:*.cef.destinationAddress"))).toEqual([]);
});

test("an input is a list, so a filter for its presence can leave out some of it", () => {
  const present = filter("split", [["has", ["playbook_input:ip", "!=", ""]]]);
  const reading = (work: any) => rules(behind(note("container:name"), present, work));
  expect(reading(block("playbook_input:ip"))).toContain("bypassed-filter");
  expect(reading(block("playbook_input:other"))).not.toContain("bypassed-filter");
});

test("a block that reads the matches beside the whole is left alone", () => {
  const both = action("work", "block ip", "firewall", {
    ip: `filtered-data:split:condition_1:${ADDRESS}`,
    peer: ADDRESS,
  });
  expect(rules(behind(note("container:name"), filter("split", [external]), both))).toEqual([]);
});

test("`and` in a decision must hold on one row", () => {
  const twice = (path: string) => decision("split", [["both", [path, "==", "a"], [path, "==", "b"]]]);
  const testing = (path: string) => rules(behind(note("container:name"), twice(path), block("192.0.2.1")));
  expect(testing("artifact:*.name")).toEqual(["impossible-branch"]);
  expect(testing("artifact:*.tags.*")).toEqual([]);
});

test("a prompt to the owner is sound once the owner is set or tested", () => {
  const ask = prompt("ask", "", "Look", [], "Seen?", { approver: { type: "user", value: "container_owner" } });
  const owned = decision("split", [["owned", ["container:owner_name", "!=", ""]]]);
  expect(rules(playbook([ask]))).toEqual(["empty-recipient"]);
  expect(rules(behind(note("container:name"), owned, ask))).toEqual([]);
  expect(rules(playbook([api("take", { set_owner: { user: "admin" } }), ask]))).toEqual([]);
});

test("an action that fetches one thing gives one row, unless it runs for several", () => {
  const open = decision("split", [["open", ["fetch:action_result.data.*.state", "==", "open"]]]);
  const after = (name: string, id: string) =>
    rules(behind(action("fetch", name, "desk", { id }), open, block("fetch:action_result.data.*.ip")));
  expect(after("get ticket", "container:id")).toEqual([]);
  expect(after("get ticket", "artifact:*.cef.ticket")).toEqual(["decision-as-filter"]);
  expect(after("get tickets", "container:id")).toEqual(["decision-as-filter"]);
});

test("a filter for a kind of artifact is a gate for an action that needs that kind's field", () => {
  const ofKind = filter("split", [["host", ["artifact:*.name", "==", "Host"]]]);
  const reading = (work: any) => rules(behind(note("container:name"), ofKind, work));
  expect(reading(block(ADDRESS, { required: ["ip"] }))).toEqual([]);
  expect(reading(block(ADDRESS))).toEqual(["bypassed-filter"]);
  expect(reading(customFunction("work", "debug", { input_1: ADDRESS }))).toEqual([]);
});
