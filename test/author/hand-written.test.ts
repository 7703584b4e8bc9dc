// Edits of playbooks whose code the canvas does not generate.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { spellingOf } from "../../src/analysis/statements.ts";
import { EditRefused } from "../../src/author/edit-pair.ts";
import { Mistakes } from "../../src/author/mistakes.ts";
import { compileLikeSaved } from "../../src/compile/editor-state.ts";
import { diffVersions } from "../../src/diff/diff.ts";
import { pythonFaults } from "../../src/languages/python/ruff.ts";
import { parsePython } from "../../src/languages/python/tree.ts";
import { findingsFor } from "../../src/project/findings.ts";
import { Scratch } from "../support/cli.ts";
import { editFor, FORK, payloadOf, working } from "./random-edits.ts";
import { built, edited, node, saved, takenOver, wholeFile } from "./samples.ts";

const TWO = `
start: one
blocks:
  one: {type: action, action: whois domain, asset: whois, parameters: {domain: a.example}, next: two}
  two: {type: action, action: whois domain, asset: whois, parameters: {domain: "one:action_result.parameter.domain"}, next: end}
`;
const ASK = { type: "prompt", role: "Administrator", message: "Go on", questions: ["Sure?"] };
const INSERT = { op: "insert", name: "ask", from: "one", to: "two", block: ASK };
const set = (name: string, block: object) => ({ op: "set", name, block });
const mine = (text: string) => text.replace("    parameters = []", '    phantom.debug("mine")\n$&');
const one = (change = mine) => takenOver(built(TWO), "one", change);

describe.each([
  ["a function", one],
  ["a whole file", (change = mine) => wholeFile(built(TWO), change)],
])("in %s that was taken over", (_, pair) => {
  test.each([
    [INSERT, /name="one".*callback=ask\)[\s\S]*name="ask".*callback=two/],
    [set("one", { asset: "prod" }), /name="one", assets=\["prod"\]/],
    [set("one", { parameters: { depth: 2 } }), /"domain": "a.example",\n {8}"depth": 2,\n/],
    [
      set("one", { parameters: { domain: "artifact:*.cef.host" } }),
      /collect2.*cef.host[\s\S]*for container_artifact_item/,
    ],
    [{ op: "disconnect", from: "one", to: "two" }, /name="one", assets=\["whois"\]\)/],
    [{ op: "rename", name: "one", to: "first" }, /def first\([\s\S]*name="first"[\s\S]*"first:action_result/],
    [{ op: "rename", name: "two", to: "last" }, /callback=last\)/],
    [{ op: "connect", from: "start", to: "two" }, /callback=join_two\)[\s\S]*def join_two/],
    [{ op: "add", after: "one", block: { type: "format", template: "x" } }, /callback=one_callback\)/],
  ])("%j reaches the code", async (edit, expected) => {
    const result = edited(pair(), edit);
    expect(result.python).toMatch(expected);
    expect(result.python).toContain('phantom.debug("mine")');
    expect((await findingsFor(result)).filter(({ rule }) => /mismatch|wait|undefined|syntax/.test(rule))).toEqual([]);
  });

  const twice = (text: string) =>
    text.replace(/^ {4}phantom\.act\(.*name="one".*/m, "    if container:\n    $&\n    else:\n    $&");
  test.each([
    ["two calls", twice, set("one", { asset: "prod" }), "more than one"],
    ["two calls", twice, INSERT, "more than one"],
    ["another asset", (text) => text.replace('["whois"]', '["other"]'), set("one", { asset: "prod" }), '["other"]'],
    ["a computed asset", (text) => text.replace('["whois"]', "pick()"), set("one", { asset: "prod" }), "pick()"],
    [
      "a second way on",
      (text) => text.replace("    parameters = []", "    two(container=container)\n$&"),
      INSERT,
      "`two`",
    ],
    [
      "parameters that it overwrites",
      (text) => text.replace("    phantom.act(", '    parameters = [{"domain": "b"}]\n$&'),
      set("one", { parameters: { domain: "c.example" } }),
      "`parameters`",
    ],
    [
      "a name in a variable",
      (text) => text.replace("    parameters = []", '    own = "one"\n$&').replace('name="one"', "name=own"),
      { op: "rename", name: "one", to: "first" },
      "as it runs",
    ],
  ])("%s cannot follow", (_, change, edit, reason) => {
    const refuse = () => edited(pair(change), edit);
    expect(refuse).toThrow(EditRefused);
    expect(refuse).toThrow(reason);
  });
});

test("a change finds its place in restyled code, and keeps the style", () => {
  const code = [
    "def one(container=None, **kwargs):",
    "\twhere = ['whois']",
    "\ttry:",
    "\t\trun = phantom.act('whois domain', [{'domain': 'a'}], where, callback=two, name='one')  # go",
    "\texcept ValueError:",
    "\t\tpass",
  ].join("\n");
  const result = edited(
    one(() => code),
    set("one", { asset: "prod" }),
    INSERT,
  );
  expect(node(result, "one").customCode).toBe(code.replace("['whois']", '["prod"]').replace("=two", "=ask"));
});

test("a refusal exits with 1 and changes nothing, and its way out works", () => {
  const scratch = new Scratch();
  const { json, python } = one((text) => text.replace('["whois"]', "pick()"));
  scratch.write("P.json", json);
  scratch.write("P.py", python);
  const edit = set("one", { asset: "prod" });
  const refused = scratch.run(["edit", "P.json", JSON.stringify(edit)]);
  expect([refused.code, scratch.read("P.py")]).toEqual([1, python]);
  expect(refused.stdout + refused.stderr).toContain("setting function_code");
  expect(scratch.run(["edit", "P.json", JSON.stringify([edit, set("one", { function_code: null })])]).code).toBe(0);
  expect(scratch.read("P.py")).toContain('assets=["prod"]');
});

test("a join that was taken over waits for what is drawn before it", () => {
  const pair = takenOver(built(FORK), "join_sum", (text) =>
    text.replace("    if phantom.completed", "    seen = 1\n$&"),
  );
  const result = edited(pair, { op: "insert", name: "ask", from: "locate", to: "sum", block: ASK });
  expect(node(result, "sum").joinCustomCode).toContain('seen = 1\n    if phantom.completed(action_names=["ask"])');
  expect(node(edited(pair, { op: "rename", name: "locate", to: "place" }), "sum").joinCustomCode).toContain(
    '["place"]',
  );
});

test("a pasted function that still calls what followed it needs that edge", () => {
  const paste = { op: "paste", payload: payloadOf(one(), "one"), after: "start" };
  expect(() => edited(built(TWO), paste)).toThrow("`two`, to which no edge leads here");
  const result = edited(built(FORK), { ...paste, payload: payloadOf(one(), "one", "two") });
  expect(node(result, "one").customCode).toContain("callback=two");
  const alone = edited(built(FORK), paste, {
    op: "add",
    name: "two",
    after: "one",
    block: { type: "format", template: "x" },
  });
  expect(node(alone, "one").customCode).toContain("callback=two");
});

test("a new input of a taken-over function is read above its custom code", () => {
  const pair = takenOver(built(FORK), "sum", (text) => text.replace("    return", "    mine = 1\n$&"));
  const result = edited(
    pair,
    set("sum", { inputs: ["scan:action_result.status", "container:name"], outputs: ["total"] }),
  );
  expect(node(result, "sum").customCode).toMatch(
    /name_value = [\s\S]*sum__total = None[\s\S]*Code Start[\s\S]*Code End[\s\S]*"sum:total"/,
  );
});

test("a block that custom code calls cannot be removed", () => {
  const pair = edited(built(TWO), set("one", { code: "two(container=container)" }));
  expect(() => edited(pair, { op: "remove", name: "two" })).toThrow("`two`, which would no longer exist");
});

describe("code between the markers", () => {
  const [HOST, USER] = ["artifact:*.cef.host", "artifact:*.cef.user"];
  const pair = (code: string) =>
    built(`
start: first
blocks:
  first: {type: code, inputs: ["${HOST}", "${USER}"], outputs: [total], code: ${JSON.stringify(code)}, next: second}
  second: {type: code, inputs: ["first:custom_function:total"], code: 'show(first__total, phantom.get_run_data(key="first:total"))', next: end}
`);
  const codeOf = (result: any, name: string) => node(result, name).userCode.trim();
  const BOTH = "first__total = (container_artifact_cef_item_0, container_artifact_cef_item_1)";

  test.each([
    [{ op: "rename", name: "first", to: "count" }, "count__total", "count:total"],
    [set("first", { outputs: ["sum"] }), "first__sum", "first:sum"],
  ])("follows %j", (edit, variable, key) => {
    const result = edited(pair(BOTH), edit);
    expect(codeOf(result, variable.split("__")[0])).toBe(BOTH.replace("first__total", variable));
    expect(codeOf(result, "second")).toBe(`show(${variable}, phantom.get_run_data(key="${key}"))`);
    expect(result.python).toContain(`${variable} = json.loads`);
  });

  test("follows the new name of a pasted block", () => {
    const original = pair(BOTH);
    const result = edited(original, { op: "paste", payload: payloadOf(original, "first", "second") });
    expect(codeOf(result, "second_1")).toBe('show(first_1__total, phantom.get_run_data(key="first_1:total"))');
    expect(codeOf(result, "second")).toBe(codeOf(original, "second"));
  });

  test("reads the same data when inputs change places", () => {
    expect(codeOf(edited(pair(BOTH), set("first", { inputs: [USER, HOST] })), "first")).toBe(
      "first__total = (container_artifact_cef_item_1, container_artifact_cef_item_0)",
    );
  });

  test.each([
    [BOTH, [USER]],
    ["first__total = container_artifact_data[0][1]", [USER, HOST]],
  ])("`%s` stops the inputs %j", (code, inputs) => {
    expect(() => edited(pair(code), set("first", { inputs }))).toThrow("would no longer hold the same data");
    expect(codeOf(edited(pair(code), set("first", { inputs, code: "pass" })), "first")).toBe("pass");
  });

  test("is told of an input that was replaced", () => {
    const result = edited(pair(BOTH), set("first", { inputs: [HOST, "container:name"] }));
    expect(codeOf(result, "first")).toContain("(container_artifact_cef_item_0, name_value)");
    expect(result.notes.join()).toContain("now reads the new input");
  });
});

describe("positions", () => {
  const pair = (code: string) =>
    built(`
start: ask
blocks:
  ask: {type: prompt, role: Administrator, message: Hello, questions: ["Block it?", "Close it?"], next: act}
  act: {type: code, inputs: ["ask:action_result.summary.responses.0"], code: ${JSON.stringify(code)}, next: end}
`);
  const CODE = 'show(ask_summary_responses_0, phantom.collect2(datapath=["ask:action_result.summary.responses.1"]))';

  test("answers are renumbered in datapaths, variables and code", () => {
    const act = node(edited(pair(CODE), set("ask", { questions: ["Close it?", "Tell them?", "Block it?"] })), "act");
    expect(act.data.inputParameters).toEqual(["ask:action_result.summary.responses.2"]);
    expect(act.userCode.trim()).toBe(CODE.replace("_0", "_2").replace(".1", ".0"));
  });

  test.each([
    [CODE, ["Close it?"]],
    [CODE, ["Block it?"]],
    ['show(results[0]["summary"]["responses"][0])', ["Close it?", "Block it?"]],
  ])("`%s` stops the questions %j", (code, questions) => {
    expect(() => edited(pair(code), set("ask", { questions }))).toThrow(EditRefused);
  });

  test("a filter's conditions are renumbered in code", () => {
    const reader = edited(built(FORK), set("sum", { code: 'phantom.get_filtered_data(name="pick:condition_2")' }));
    const branches = [
      { name: "urls", if: 'artifact:*.cef.url != ""' },
      { name: "ips", if: 'artifact:*.cef.ip != ""' },
    ];
    expect(node(edited(reader, set("pick", { branches })), "sum").userCode).toContain('"pick:condition_1"');
  });
});

// The twin is the same playbook with nothing taken over. Its Python is generated from the graph, so it does what its diff says.
test("after any edit that succeeds, hand-written code does what the diff says", () => {
  const MARK = /^ {4}mine = 1\n/gm;
  const byHand = (text: string) =>
    text
      .replace(/^ {4}phantom\.debug\(.*called.*\n/gm, "$&    mine = 1\n")
      .replace(/assets=\["(\w+)"\]/g, "assets=['$1']");
  // Neither the order of a dictionary's keys nor that of keyword arguments means anything.
  const spelled = (node: any): string => {
    const parts = node.children.filter(({ type }) => type !== "PassStatement" && type !== "⚠");
    if (parts.length === 0 || /String/.test(node.type)) return spellingOf(node);
    if (!/ArgList|DictionaryExpression/.test(node.type)) return `(${parts.map(spelled).join(" ")})`;
    const items = parts.slice(1, -1).map((part) => (part.type === "," ? "\0" : spelled(part)));
    return items.join("").split("\0").filter(Boolean).sort().join();
  };
  const doings = ({ python }: any) =>
    parsePython(python.replace(MARK, ""))[0]
      .children.filter(({ type }) => /Decorated|Function/.test(type))
      .map(spelled);
  const said = (before: any, after: any) =>
    diffVersions(before, after)
      .changes.map(({ block, message }) => `${block}: ${message}`)
      .filter((line) => !/: hand-written (code|join) (changed|removed)/.test(line));
  const settings = (pair: any, at: number) => {
    const actions = working(pair).filter(({ type }) => type === "action");
    // Another asset drops the guards of generated code alone, unless the edit keeps them.
    const required = actions[at % actions.length]?.data.requiredParameters.map(({ field }) => field);
    const patches = [
      { asset: "other", required },
      { parameters: { zone: "artifact:*.cef.zone" } },
      { parameters: { zone: 3 } },
    ];
    return set(actions[at % actions.length]?.data.functionName ?? "none", patches[at % patches.length]);
  };
  const ops = "add insert set remove connect disconnect rename paste settings fields".split(" ");
  const step = fc.tuple(fc.constantFrom(...ops), fc.nat(99), fc.nat(99), fc.nat(99));
  const originals = [built(FORK), built(TWO), ...["Phishing_Triage", "Url_Reputation", "Host_Isolation"].map(saved)];
  const tally = { followed: 0, refused: 0 };
  const property = fc.property(
    fc.nat(originals.length - 1),
    fc.nat(2),
    fc.array(step, { minLength: 1, maxLength: 3 }),
    (at, way, steps) => {
      let twin = originals[at];
      const { sections } = compileLikeSaved(twin.playbook, twin.python);
      const chosen = sections.filter(({ role }, place) => (role === "block" || role === "join") && place % way === 0);
      let pair =
        way === 0 ? wholeFile(twin, byHand) : chosen.reduce((own, { name }) => takenOver(own, name, byHand), twin);
      for (const one of steps) {
        const edit = one[0] === "fields" ? settings(twin, one[1]) : editFor(twin, one);
        // Such a block changes the editor's habits, which the twin reads from its generated Python, and taken-over code cannot.
        if (/mission|security/i.test((edit as any).block?.type ?? "")) continue;
        let results: any[];
        try {
          results = [edited(twin, edit), edited(pair, edit)];
        } catch (error) {
          if (!(error instanceof EditRefused || error instanceof Mistakes)) throw error;
          tally.refused += Number(error instanceof EditRefused);
          continue;
        }
        expect(doings(results[1])).toEqual(doings(results[0]));
        expect(said(pair, results[1])).toEqual(said(twin, results[0]));
        expect(pythonFaults(results[1].python).filter(({ kind }) => kind === "syntax")).toEqual([]);
        tally.followed += Number(results[1].python !== pair.python);
        [twin, pair] = results;
      }
    },
  );
  fc.assert(property, { seed: 20270102, numRuns: 80 });
  expect(tally.followed).toBeGreaterThan(3 * tally.refused);
}, 300_000);
