import { expect, test } from "vitest";
import { editPair } from "../../src/author/edit-pair.ts";
import { extractBlocks } from "../../src/author/extract/extract.ts";
import { findDrift } from "../../src/compile/drift.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { blockFunctionsOf, type Program } from "../../src/run/program.ts";
import type { Scenario } from "../../src/run/scenario.ts";
import { runner } from "../run/running.ts";
import { built } from "./samples.ts";

const act = (parameters: object, next?: string | string[]) => ({
  type: "action",
  action: "look up",
  asset: "intel",
  parameters,
  required: Object.keys(parameters).slice(0, 1),
  next,
});
const api = (calls: object, next?: string) => ({ type: "api", calls, next });
const say = (comment: string, next?: string) => api({ comment: { comment, _internal: ["container"] } }, next);
const format = (parameters: string[], next?: string) => ({
  type: "format",
  template: parameters.map((_, at) => `{${at}}`).join(" | "),
  parameters,
  next,
});
const code = (text: string, rest = {}) => ({ type: "code", code: `${text}\n`, ...rest });
const ask = (next?: string) => ({ type: "prompt", role: "Analyst", message: "Go on?", questions: ["Sure?"], next });
const filter = (test: string, next: string) => ({ type: "filter", branches: [{ if: test, next }] });

const URL = "artifact:*.cef.url";
const KEPT = "filtered-data:keep:condition_1:";
const SCORE = "scan:action_result.data.*.score";

function extracted(blocks: object, moved: string, rest = {}) {
  return extractedFrom(built(JSON.stringify({ start: Object.keys(blocks)[0], blocks, ...rest })), moved);
}

function extractedFrom(saved: ReturnType<typeof built>, moved: string) {
  const child = { name: "Child", repository: "local", createTime: "2027-01-01T00:00:00.000000+00:00" };
  return { saved, ...extractBlocks({ ...saved, name: "Parent" }, moved.split(" "), child) };
}

function programOf(name: string, { python, playbook }: any, child?: Program): Program {
  const functions = blockFunctionsOf(python, new Graph(playbook));
  return { kind: "playbook", name, file: `${name}.py`, python, functions, callee: () => child };
}

const artifacts = ["a", "a", null, "b"].map((url) => ({ cef: { url } }));
const SCENARIOS: Scenario[] = [
  {},
  { artifacts, mocks: { scan: { data: [{ score: 1 }, { score: 9 }] } } },
  { artifacts, mocks: { scan: [{ status: "failed" }, { data: [{ score: 9 }] }] } },
];

test.each<[string, object, string, { inputs: string[]; outputs: string[] }]>([
  [
    "calls stay tied to their artifacts, and equal values stay apart",
    { keep: filter(`${URL} != ""`, "scan"), scan: act({ url: KEPT + URL }) },
    "scan",
    { inputs: ["url", "url_contexts"], outputs: [] },
  ],
  [
    "what follows an action with no parameters still does not run",
    { scan: act({ url: URL }, "tell"), tell: say("done") },
    "scan",
    { inputs: [], outputs: ["tell_is_next"] },
  ],
  [
    "a status is not repeated for each item of a list beside it",
    {
      scan: act({ url: URL }, "text"),
      text: format(["scan:action_result.status", SCORE], "tell"),
      tell: say("text:formatted_data"),
    },
    "text tell",
    { inputs: ["scan_status", "score"], outputs: [] },
  ],
  [
    "the fields of a row come back together",
    { scan: act({ url: URL }, "block"), block: act({ url: "scan:action_result.parameter.url", score: SCORE }) },
    "scan",
    { inputs: [], outputs: ["scan_rows", "scan_rows_contexts", "block_is_next"] },
  ],
  [
    "a filter of the parent selects among the child's rows",
    {
      scan: act({ url: URL }, "keep"),
      keep: filter(`${SCORE} > 5`, "block"),
      block: act({ url: `${KEPT}scan:action_result.parameter.url` }),
    },
    "scan",
    { inputs: [], outputs: ["scan_rows", "keep_is_next"] },
  ],
  [
    "a code block's list arrives whole, and code follows its variables",
    {
      scan: act({ url: URL }, "pack"),
      pack: code("pack__all = scan_result_item_0", { inputs: [SCORE], outputs: ["all"], next: "send" }),
      send: act({ scores: "pack:custom_function:all" }),
    },
    "pack",
    { inputs: ["score"], outputs: ["all", "send_is_next"] },
  ],
  [
    "the calls of an action keep their order",
    {
      scan: act({ name: "x" }, "block"),
      block: act({ a: "scan:action_result.status", b: URL, c: SCORE, d: URL }),
    },
    "block",
    { inputs: ["scan_status", "score"], outputs: [] },
  ],
  [
    "what follows a template that raises still does not run",
    {
      scan: act({ url: URL }, "text"),
      text: { type: "format", template: "{3}", parameters: [URL], next: "tell" },
      tell: say("done"),
    },
    "text",
    { inputs: [], outputs: ["tell_is_next"] },
  ],
  [
    "a text stays a text",
    { scan: act({ url: URL }, "text"), text: format([SCORE], "tell"), tell: say("text:formatted_data") },
    "tell",
    { inputs: ["text"], outputs: [] },
  ],
  [
    "each branch goes on where it did, and a join after them opens",
    {
      scan: act({ url: URL }, "judge"),
      judge: {
        type: "decision",
        branches: [
          { if: `${SCORE} > 5`, next: "block" },
          { else: true, next: "fine" },
        ],
      },
      block: act({ url: URL }, "tell"),
      fine: say("fine", "tell"),
      tell: { ...say("done"), optional: ["scan", "block"] },
    },
    "judge block",
    { inputs: ["score"], outputs: ["fine_is_next", "tell_is_next"] },
  ],
  [
    "parallel blocks take their join with them",
    {
      first: { ...say("first"), next: ["scan", "whois"] },
      scan: act({ url: URL }, "tell"),
      whois: act({ name: "x" }, "tell"),
      tell: say("done"),
    },
    "scan whois",
    { inputs: [], outputs: ["tell_is_next"] },
  ],
])("%s", async (_title, blocks, moved, ports) => {
  const { saved, parent, child } = extracted(blocks, moved);
  const names = (spec: any) => (spec ?? []).map(({ name }: any) => name).sort();
  expect(names(child.playbook.coa.input_spec)).toEqual(ports.inputs.sort());
  expect(names(child.playbook.coa.output_spec)).toEqual(ports.outputs.sort());
  for (const { json, python } of [parent, child]) expect(findDrift(JSON.parse(json), python).status).toBe("clean");

  const outcome = async (program: Program, scenario: Scenario) => {
    const { status, exception, actions, comments } = await runner.run(program, scenario);
    return {
      status,
      raised: exception?.type,
      comments,
      actions: actions.map(({ block, parameters }) => ({ block, parameters })),
    };
  };
  const [before, after] = [programOf("Parent", saved), programOf("Parent", parent, programOf("Child", child))];
  for (const scenario of SCENARIOS) {
    const expected = await outcome(before, scenario);
    expect(expected.status).not.toBe("error");
    expect(await outcome(after, scenario)).toEqual(expected);
  }
});

test("a filter's branches go on in their own order, whichever edge was drawn first", async () => {
  const keep = { type: "filter", branches: ["tell", "fail"].map((next) => ({ if: `${URL} != ""`, next })) };
  const drawn = built(JSON.stringify({ start: "keep", blocks: { keep, tell: say("done"), fail: code("1 / 0") } }));
  const redrawn = editPair(drawn, ({ edges }) => void edges.reverse());
  const { saved, parent, child } = extractedFrom({ ...drawn, ...redrawn }, "keep");
  for (const program of [programOf("Parent", saved), programOf("Parent", parent, programOf("Child", child))]) {
    const { comments, exception } = await runner.run(program, { artifacts });
    expect([comments.length, exception?.type]).toEqual([1, "ZeroDivisionError"]);
  }
});

test("a whole value may have a name that starts as the datapath of an input does", async () => {
  const blocks = {
    pick: code('pick__playbook_name = "Other"', { outputs: ["playbook_name"], next: "tell" }),
    tell: say("pick:custom_function:playbook_name"),
  };
  const { parent, child } = extracted(blocks, "tell");
  const { comments } = await runner.run(programOf("Parent", parent, programOf("Child", child)), {});
  expect(JSON.stringify(comments)).toContain("Other");
});

const fork = (...next: string[]) => ({ ...say("first"), next });
const severity = (level: string, next?: string) => api({ set_severity: { severity: level } }, next);

test.each<[string, object, string, RegExp]>([
  ["entries", { a: say("a", "b"), b: say("b", "c"), c: say("c") }, "a c", /by way of `b`/],
  ["delay", { a: fork("ask", "c"), ask: ask(), c: say("c") }, "a ask", /`c` would have to wait for `ask`/],
  [
    "rows",
    { scan: act({ url: URL }, "block"), block: act({ url: "scan:action_result.parameter.url", score: SCORE }) },
    "block",
    /belong together row by row in `block`.*same side as `scan`/,
  ],
  [
    "filtered",
    { scan: act({ url: URL }, "keep"), keep: filter(`${SCORE} > 5`, "text"), text: format([KEPT + SCORE]) },
    "keep text",
    /`text` reads filtered-data/,
  ],
  [
    "join",
    { a: fork("scan", "whois"), scan: act({ url: URL }, "c"), whois: act({ name: "x" }, "c"), c: say("c") },
    "scan",
    /`c` waits for `scan`/,
  ],
  [
    "order",
    { a: fork("text", "c"), text: format([URL]), c: say("text:formatted_data") },
    "text",
    /may not have finished/,
  ],
  ["state", { a: fork("b", "c"), b: severity("low"), c: severity("high") }, "b", /changes the case's severity/],
  [
    "state",
    {
      a: { ...severity("high", "b"), extra: { data: { advanced: { refreshNotableData: false } } } },
      b: format(["container:severity"]),
    },
    "b",
    /reads the earlier value/,
  ],
  ["exception", { a: fork("b", "c"), b: code("int(container['name'])"), c: say("c") }, "b", /`c` does not run/],
  [
    "exception",
    {
      a: fork("tidy", "c"),
      tidy: { type: "custom_function", function: "local/tidy", next: "b" },
      b: code("1 / 0"),
      c: say("c"),
    },
    "a tidy",
    /`c` still runs, and after the move it would not/,
  ],
  [
    "exception",
    { a: fork("b", "c", "e"), b: say("b"), c: say("c", "d"), d: code("1 / 0"), e: say("e") },
    "a c",
    /`e` does not run, and after the move it would/,
  ],
  [
    "repeats",
    { a: fork("b", "c"), b: say("b", "d"), c: say("c", "d"), d: say("d") },
    "a b c",
    /`d` can run more than once/,
  ],
  [
    "code",
    { a: code('phantom.save_run_data(key="k", value="1")', { next: "b" }), b: code('phantom.get_run_data(key="k")') },
    "b",
    /shares the run data "k" with `a`/,
  ],
  ["code", { scan: act({ url: URL }, "b"), b: code("phantom.debug(results)") }, "b", /reads `results`/],
  [
    "code",
    { scan: act({ url: URL }, "b"), b: code(`phantom.collect2(container=container, datapath=["${SCORE}"])`) },
    "scan",
    /code of `b` names `scan`/,
  ],
  ["code", { a: say("a", "b"), b: code("phantom.discontinue()") }, "b", /phantom.discontinue/],
  [
    "repeats",
    {
      keep: { type: "filter", branches: ["a", "b"].map((url) => ({ if: `${URL} == ${url}`, next: "c" })) },
      c: say("c"),
    },
    "keep",
    /`c` can run more than once/,
  ],
  ["shape", { a: say("a") }, "start a", /Start cannot move/],
])("refuses for %s", (cause, blocks, moved, message) => {
  expect(() => extracted(blocks, moved)).toThrow(
    expect.objectContaining({ cause, message: expect.stringMatching(message) }),
  );
});

test.each([
  'container["name"] = "x"',
  'container["name"] += "x"',
  'n, container["name"] = 1, "x"',
  'del container["name"]',
  'container.update(name="x")',
  'container.pop("name")',
  'container |= {"name": "x"}',
  'container = {**container, "name": "x"}',
  'dict.update(container, name="x")',
  'case = container\ncase["name"] = "x"',
  'for case in [container]: case["name"] = "x"',
  'container["data"]["seen"] = 1',
  'container.get("data", {}).setdefault("seen", 1)',
  "data_value.clear()",
  "mark(container)",
])("refuses to part %j from a block that reads the dictionary", (change) => {
  const global_code = 'def mark(case):\n    case["name"] = "x"\n';
  const a = code(change, { inputs: ["container:data"], next: "b" });
  const refusal = expect.objectContaining({ cause: "state", message: expect.stringContaining("changes `container") });
  const b = code('phantom.comment(container, container["name"] + str(container.get("data")))');
  expect(() => extracted({ a, b }, "b", { global_code })).toThrow(refusal);
  expect(() => extracted({ a, b: format(["container:name", "container:data"]) }, "a", { global_code })).toThrow(
    refusal,
  );
});

test("a change of the container dictionary is shared only with later readers of that key", () => {
  const reads = (next?: string) => format(["container:name"], next);
  const changes = (next?: string) => code('container["name"] = "x"', { next });
  expect(() => extracted({ a: changes("b"), b: say("b", "c"), c: reads() }, "b")).toThrow("changes `container");
  extracted({ a: reads("b"), b: changes() }, "b");
  extracted({ a: changes("b"), b: format(["container:severity"]) }, "b");
  const own = 'mine = dict(container)\nmine["name"] = "x"\nname = container["name"]\nname += "x"';
  extracted({ a: code(own, { next: "b" }), b: reads() }, "b");
});

test("global code, unknown keys and the types of inputs come along", () => {
  const blocks = {
    a: say("a", "b"),
    b: code("phantom.debug(re.escape(playbook_input_link_values[0]))", {
      inputs: ["playbook_input:link"],
      extra: { data: { novel: 1 } },
    }),
  };
  const { child } = extracted(blocks, "b", { global_code: "import re\n", inputs: { link: { contains: "url" } } });
  expect(child.python).toContain("import re\n");
  expect(new Graph(child.playbook).named("b")?.data).toMatchObject({ novel: 1 });
  expect(child.playbook.coa.input_spec).toMatchObject([{ name: "link", contains: ["url"] }]);
});
