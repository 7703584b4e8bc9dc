import { describe, expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { compileLikeSaved } from "../../src/compile/editor-state.ts";
import { sealOf } from "../../src/playbook/seal.ts";
import { action, api, child, code, customFunction, decision, format, playbook } from "../support/graphs.ts";

const at = (schema: number) => ({ coa: { schema: `5.0.${schema}` } });
const python = (...args: Parameters<typeof playbook>) => compile(playbook(...args)).python;
const lookup = (name: string, extra?: object) =>
  action(name, "lookup ip", "intel", { ip: "artifact:*.cef.src" }, { required: ["ip"], ...extra });

test("an action loops over each source, skips rows without a required value and links rows to artifacts", () => {
  const parameters = { to: "playbook_input:to", body: "artifact:*.cef.url", subject: "container:name", cc: "10" };
  expect(python([action("mail", "send email", "smtp", parameters, { required: ["to"] })])).toContain(`
    name_value = container.get("name", None)
    playbook_input_to = phantom.collect2(container=container, datapath=["playbook_input:to"])
    container_artifact_data = phantom.collect2(container=container, datapath=["artifact:*.cef.url","artifact:*.id"])

    parameters = []

    # build parameters list for 'mail' call
    for playbook_input_to_item in playbook_input_to:
        for container_artifact_item in container_artifact_data:
            if playbook_input_to_item[0] is not None:
                parameters.append({
                    "cc": 10,
                    "to": playbook_input_to_item[0],
                    "body": container_artifact_item[0],
                    "subject": name_value,
                    "context": {'artifact_id': container_artifact_item[1]},
                })
`);
});

describe("a join", () => {
  const flow = ["start > first > note > meet", "start > second > meet"];
  const joined = (notRequiredJoins: string[], schema = 20) =>
    python(
      [
        lookup("first"),
        customFunction("second", "noop", {}),
        format("note", "x"),
        format("meet", "y", [], { advanced: { notRequiredJoins } }),
      ],
      flow,
      at(schema),
    );

  test("waits for the nearest asynchronous ancestors, in id order", () => {
    expect(joined([])).toContain('if phantom.completed(custom_function_names=["second"], action_names=["first"]):');
    expect(joined([])).not.toContain("join_meet_called");
  });

  test.each([["second"], ["3"]])("runs once when %s is optional", (optional) => {
    expect(joined([optional])).toContain('if phantom.completed(action_names=["first"]):');
    expect(joined([optional])).toContain('if phantom.get_run_data(key="join_meet_called"):');
  });

  test("ignores optional names in the editors that did", () => {
    expect(joined(["second"], 17)).toContain('custom_function_names=["second"]');
  });
});

test("a child playbook that leads only to End still gets a callback", () => {
  expect(python([child("Run_Child", "Child", { "My Input": ["a", "b"] })])).toMatch(
    /my_input_combined_value = phantom.concatenate\("a", "b"\)[\s\S]*name="run_child", callback=run_child_callback, inputs=inputs\)/,
  );
});

test.each([
  [6, 8, "@phantom.playbook_block()"],
  [6, 8, "(_ := phantom.get_run_data"],
  [9, 10, "delimiter=None"],
  [10, 11, "loop_state_json=None"],
  [15, 17, "conditions_dps="],
  [15, 17, "save_block_result"],
  [20, 24, 'key="score_called"'],
])("schema 5.0.%i lacks what 5.0.%i has: %s", (older, newer, text) => {
  const blocks = [
    code("score", [], ["total"], "    pass\n"),
    api("say", { comment: { comment: "score:custom_function:total" } }),
    decision("ask", [["yes", ["a", "==", "b"]]]),
  ];
  expect(python(blocks, undefined, at(older))).not.toContain(text);
  expect(python(blocks, undefined, at(newer))).toContain(text);
});

test("whole-file custom code is the Python, with or without blocks", () => {
  expect(python([], [], { data: { nodes: {}, customCode: "print(1)" } })).toBe("print(1)");
});

test("the saved key order survives a change to another block", () => {
  const graph = playbook([action("mail", "send email", "smtp", { to: "a", subject: "b" }), format("note", "before")]);
  const saved = compile(graph, { keyOrder: new Map([["2", ["subject", "to"]]]) }).python;
  expect(saved).not.toBe(compile(graph).python);
  graph.coa.data.nodes[3].data.template = "after";
  expect(compileLikeSaved(graph, saved).python).toBe(saved.replace("before", "after"));
});

test("with no Python, the seal picks the dialect and the key order", () => {
  const graph = playbook([customFunction("tag", "tag_artifact", { artifact_id: "artifact:*.id", tag: "seen" })]);
  const dialect = { ...compile(graph).state.dialect, missionControl: true };
  const saved = compile(graph, { dialect, keyOrder: new Map([["2", ["artifact_id", "tag"]]]) }).python;
  expect(compileLikeSaved(graph, undefined).python).not.toContain("external_id");
  graph.coa.data.hash = sealOf(saved);
  expect(compileLikeSaved(graph, undefined).python).toBe(saved);
});
