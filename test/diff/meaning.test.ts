// What a diff or merge must get right although the graph alone does not show it.
import { describe, expect, test } from "vitest";
import { findDrift } from "../../src/compile/drift.ts";
import { diffVersions, layoutResult } from "../../src/diff/diff.ts";
import { mergePairs } from "../../src/diff/merge/merge.ts";
import { findingsFor } from "../../src/project/findings.ts";
import { built, edited, loaded, node, takenOver, wholeFile } from "../author/samples.ts";
import { connect, disconnect, named, saved } from "./versions.ts";

const set = (name: string, block: object) => ({ op: "set", name, block });
const ASK = { type: "prompt", role: "Administrator", message: "Go on", questions: ["Sure?"] };
const WHOIS =
  "type: action, action: whois domain, asset: whois, app: WHOIS, app_id: whois-app, action_type: investigate";
const two = () =>
  built(`
start: one
blocks:
  one: {${WHOIS}, parameters: {domain: a.example}, next: two}
  two: {${WHOIS}, parameters: {domain: b.example}, next: end}
`);
const mine = (text: string) => text.replace("    parameters = []", '    phantom.debug("mine")\n$&');

function merged(base: any, ours: any, theirs: any, choices: [string, any][] = []) {
  const { text, conflicts } = mergePairs({ base, ours, theirs }, new Map(choices));
  const pair = loaded(text.json, text.python);
  expect(findDrift(pair.playbook, pair.python).status).toBe("clean");
  return { ...pair, conflicts: conflicts.map(({ id }) => id) };
}
const eitherWay = (base: any, a: any, b: any) => [merged(base, a, b), merged(base, b, a)];

describe.each([
  ["a function", (pair: any, change = mine) => takenOver(pair, "one", change)],
  ["a whole file", (pair: any, change = mine) => wholeFile(pair, change)],
])("with %s taken over", (_, takeOver) => {
  /** As the editor saves it: the canvas changes, and the code does not. */
  const redrawn = (change: (graph: any) => unknown) => {
    const before = takeOver(two());
    const graph = structuredClone(before.playbook);
    change(graph);
    return [before, saved(graph)];
  };

  test.each([
    [(graph) => Object.assign(named(graph, "one").data, { connectorConfigs: ["prod"] }), "`whois` for `assets`"],
    [(graph) => Object.assign(named(graph, "one").data, { action: "whois ip" }), "`whois domain` for `action`"],
    [(graph) => Object.assign(named(graph, "one").data.parameters, { domain: "c" }), "`a.example` for `domain`"],
    [(graph) => Object.assign(named(graph, "one").data, { functionName: "first" }), "does not define `first`"],
    [(graph) => disconnect(graph, "one", "two"), "calls `two`, although no edge"],
    [(graph) => connect(graph, "on_start", "two"), "where the canvas leads to `join_two`"],
  ])("diff and check say that a change on the canvas has no effect: %#", async (change, words) => {
    const [before, after] = redrawn(change);
    const said = diffVersions(before, after).changes.map(({ message }) => message);
    expect(said.find((message) => message.includes(words))).toMatch(/no effect|does not show what runs/);
    const findings = await findingsFor(after);
    expect(
      findings
        .filter(({ rule }) => rule === "code-mismatch")
        .map(({ message }) => message)
        .join(),
    ).toContain(words);
    expect(await findingsFor(before)).toEqual([]);
  });

  test("diff says so of a change that check cannot see", () => {
    const [before, after] = redrawn((graph) => Object.assign(named(graph, "one").data.parameters, { depth: "2" }));
    expect(diffVersions(before, after).changes.at(-1)?.message).toContain("has no effect");
  });

  test("a merge carries the other side's canvas into the code", () => {
    const base = two();
    const drawn = edited(
      base,
      { op: "insert", name: "ask", from: "one", to: "two", block: ASK },
      set("one", { asset: "prod" }),
    );
    for (const { python, conflicts } of eitherWay(base, takeOver(base), drawn)) {
      expect(conflicts).toEqual([]);
      expect(python).toMatch(/"mine"[\s\S]*name="one", assets=\["prod"\], callback=ask\)/);
    }
  });

  test("what cannot be carried is a conflict, and either side settles it", () => {
    const base = two();
    const sides = [
      takeOver(base, (text) => text.replace('["whois"]', "pick()")),
      edited(base, set("one", { asset: "prod" })),
    ] as const;
    expect(merged(base, ...sides).conflicts).toEqual([expect.stringMatching(/\.(function|file)_code$/)]);
    expect(merged(base, ...sides, [["*", "ours"]]).python).toContain("assets=pick()");
    expect(merged(base, ...sides, [["*", "theirs"]]).python).toContain('assets=["prod"]');
  });
});

test("check finds a join that waits for a block which runs under another name", async () => {
  const joined = edited(two(), { op: "connect", from: "start", to: "two" });
  const pair = takenOver(joined, "one", (text) => text.replace('name="one"', 'name="first"'));
  expect((await findingsFor(pair)).map(({ rule, block }) => `${rule} ${block}`)).toEqual(
    expect.arrayContaining(["unknown-wait two", "code-mismatch one"]),
  );
});

test("check finds a call on another branch, and one that a return cuts off", async () => {
  const pair = built(`
start: ok
blocks:
  ok: {type: decision, branches: [{if: "container:severity == high", next: act}, {else: true, next: end}]}
  act: {type: format, template: x, next: end}
`);
  const messages = async (name: string, change: (text: string) => string) =>
    (await findingsFor(takenOver(pair, name, change))).map(({ message }) => message).join();
  expect(await messages("ok", (text) => text.replace(/ {4}( {4}act\(.*\n)( {8}return\n)/, "$2$1"))).toContain(
    "on the branch",
  );
  expect(await messages("on_start", (text) => text.replace("    ok(", "    return\n$&"))).toContain("never calls `ok`");
});

const calls = (...names: string[]) =>
  built(
    `{start: r, blocks: {r: {type: api, calls: {${names.map((name) => `${name}: {${name === "comment" ? "comment" : "list_name"}: hosts}`)}}, next: end}}}`,
  );

test("the order of a block's platform calls is behaviour", () => {
  const diff = diffVersions(calls("remove_list", "add_list"), calls("add_list", "remove_list"));
  expect(diff.status).toBe("behaviour");
  expect(layoutResult(diff).reasons).toEqual([
    "utility `r`: now calls `add_list`, then `remove_list`; it called `remove_list`, then `add_list`",
  ]);
});

test("a merge keeps one side's order of calls, and two orders are a conflict", () => {
  const orderIn = ({ python }: any) => python.match(/(\w+_list|comment)(?=\()/g);
  const [add, remove, comment] = ["add_list", "remove_list", "comment"];
  for (const pair of eitherWay(calls(remove, add), calls(add, remove), calls(remove, add, comment)))
    expect([pair.conflicts, orderIn(pair)]).toEqual([[], [add, remove, comment]]);
  const sides = [calls(remove, add, comment), calls(add, remove, comment), calls(remove, comment, add)] as const;
  expect(merged(...sides).conflicts).toEqual(["r.calls"]);
  expect(orderIn(merged(...sides, [["r.calls", "theirs"]]))).toEqual([remove, comment, add]);
});

describe("a merge of what is referred to by position", () => {
  const base = built(`
start: ask
blocks:
  ask: {type: prompt, role: Administrator, message: "On {0}\\n\\n-\\n\\nBye", parameters: ["container:name"], questions: ["Block it?"], next: pick}
  pick: {type: filter, branches: [{name: a, if: "artifact:*.cef.a != x", next: sum}, {name: b, if: "artifact:*.cef.b != x"}]}
  sum: {type: code, inputs: ["artifact:*.cef.a", "artifact:*.cef.b"], code: "a = container_artifact_cef_item_0", next: end}
`);
  const reader = edited(base, {
    op: "add",
    name: "ok",
    after: "ask",
    block: { type: "decision", branches: [{ if: "ask:action_result.summary.responses.0 == Yes", next: "end" }] },
  });
  const writes = (line: string) => edited(base, set("sum", { code: `a = container_artifact_cef_item_0\n${line}` }));
  const [A, B] = ["a", "b"].map((name) => ({ name, if: `artifact:*.cef.${name} != x` }));

  test.each([
    ["answers", set("ask", { questions: ["Tell them?", "Block it?"] }), reader, "summary.responses.1"],
    [
      "slots",
      set("ask", { message: "On {1} {0}\n\n-\n\nBye", parameters: ["container:id", "container:name"] }),
      edited(base, set("ask", { message: "On {0}\n\n-\n\nBye {0}" })),
      "On {1} {0}\\n\\n-\\n\\nBye {1}",
    ],
    [
      "inputs",
      set("sum", { inputs: ["artifact:*.cef.b", "artifact:*.cef.a"] }),
      writes("b = container_artifact_cef_item_1"),
      "a = container_artifact_cef_item_1\n    b = container_artifact_cef_item_0",
    ],
    [
      "conditions",
      set("pick", { branches: [B, A] }),
      writes('get("filtered-data:pick:condition_2:artifact:*.id")'),
      "pick:condition_1:artifact",
    ],
  ])("renumbers %s", (_, edit, other, expected) => {
    for (const { python, conflicts } of eitherWay(base, edited(base, edit), other)) {
      expect(conflicts).toEqual([]);
      expect(python).toContain(expected);
    }
  });

  test.each([
    ["ask.questions", set("ask", { questions: ["Tell them?"] }), reader],
    [
      "ask.parameters",
      set("ask", { message: "On\n\n-\n\nBye", parameters: [] }),
      edited(base, set("ask", { message: "On {0}\n\n-\n\nBye {0}" })),
    ],
    ["sum.code", set("sum", { inputs: ["artifact:*.cef.a"] }), writes("b = container_artifact_cef_item_1")],
    ["pick.branches", set("pick", { branches: [A] }), writes('get("filtered-data:pick:condition_2:artifact:*.id")')],
  ])("has a conflict in %s when the item is gone", (id, edit, other) => {
    for (const { conflicts } of eitherWay(base, edited(base, edit), other)) expect(conflicts).toEqual([id]);
  });
});

test("a merge keeps the senders that both sides gave an external prompt", () => {
  const mail = { type: "action", action: "send email", asset: "smtp" };
  const base = built(
    `{start: ask, blocks: {mail: ${JSON.stringify(mail)}, ask: ${JSON.stringify({ ...ASK, sent_by: "mail", next: "end" })}}}`,
  );
  const [ours, theirs] = ["page", "text"].map((name) =>
    edited(base, { op: "add", name, block: mail }, set("ask", { sent_by: ["mail", name] })),
  );
  expect(diffVersions(base, ours).changes.map(({ message }) => message)).toContain("sent by: adds `page`");
  const result = merged(base, ours, theirs);
  expect(result.python).toMatch(/ mail\(container=container\)\n +page\(container=container\)\n +text\(container/);
  expect(node(result, "text").data.nestedNodeParent).toBe(node(result, "ask").id);
});
