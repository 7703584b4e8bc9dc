import { expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { action, api, child, code, format, playbook, prompt } from "../support/graphs.ts";

const lookup = (parameters: object, extra?: object) => action("look", "lookup ip", "intel", parameters, extra);
const ES = { coa: { playbook_type: "es" } };
const untilFound = {
  ...{ enabled: true, exitConditionEnabled: true, exitLoopAfter: 2, exitAfterValue: 1, pauseValue: 1 },
  conditions: [{ comparisons: [{ param: "look:action_result.data", op: "is not empty" }] }],
};

test.each([
  ["a format in another case", [lookup({ ip: "My_Text:formatted_data" })], {}, 'get_format_data(name="my_text")'],
  [
    "a filter in two cases",
    [lookup({ a: "filtered-data:Keep:condition_1:artifact:*.a", b: "filtered-data:keep:condition_1:artifact:*.b" })],
    {},
    'artifact:*.b","filtered-data:keep:condition_1:artifact:*.id"]',
  ],
  [
    "artifacts by label",
    [lookup({ ip: "artifact:server.cef.ip" })],
    {},
    '["artifact:server.cef.ip","artifact:server.id"]',
  ],
  [
    "an owner",
    [api("own", { set_owner: { user: { type: "role", value: "Lead" } } })],
    {},
    'set_owner(container=container, role="Lead")',
  ],
  [
    "the link of the source that is read last",
    [lookup({ a: "one:action_result.message", b: "two:action_result.message", c: "one:action_result.status" })],
    {},
    "{'artifact_id': one_result_item[2]}",
  ],
  ["a notable's variables", [code("work", ["artifact:*.cef.ip"], [])], ES, "notable_artifact_fields_item_0 = "],
  ["no container beside a finding", [lookup({ id: "container:id" })], ES, '"id": "container:id",'],
  ["a one-sided loop condition", [lookup({ ip: "x" }, { loop: untilFound })], {}, '"is not empty", "undefined"]'],
  [
    "a repeated child input",
    [child("kid", "Kid", { "The url": ["a"], the_url: ["b"] })],
    {},
    'inputs = {\n        "the_url": ["b"],\n    }',
  ],
])("the editor's way with %s", (_, blocks, settings, python) => {
  expect(compile(playbook(blocks, undefined, settings)).python).toContain(python);
});

test("an external prompt has no user, and starts the block that sends its link", () => {
  const ask = prompt("ask", "Admin", "m", [], "q", { hasExternalApprover: true, nestedNodeChildren: ["3"] });
  const { python } = compile(playbook([ask, lookup({ ip: "x" })], ["start > ask > end"]));
  expect(python).toMatch(/prompt2\(container=container, message=.*, dispatch_callback=ask_dispatch_callback\)/);
  expect(python).toMatch(/def ask_dispatch_callback\(container=None\):\n.*\n\s+look\(container=container\)/);
});

test("a join of SOAR 7 looks for the markers of code blocks, and one that does not is clean too", () => {
  const blocks = [code("one", [], []), code("two", [], []), format("both", "x")];
  const graph = playbook(blocks, ["start > one > both > end", "start > two > both"], { coa: { schema: "5.0.22" } });
  const { python, state } = compile(graph);
  expect(python).toContain('== "True" for code_block in ["one", "two"]])');
  expect(python).toContain('phantom.completed(code_names=["one", "two"]) and required_code_blocks_completed:');
  const plain = compile(graph, { dialect: { ...state.dialect, joinsCheckMarkers: false } }).python;
  expect([plain === python, findDrift(graph, plain).status]).toEqual([false, "clean"]);
});
