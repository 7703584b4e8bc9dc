import { describe, expect, test } from "vitest";
import { block, functionFiles, high, lookup, note, otherwise } from "../../fixtures/rules/case.ts";
import { lint } from "../../src/lint/lint.ts";
import { RECOMMENDED } from "../../src/lint/presets.ts";
import { Scratch } from "../support/cli.ts";
import { action, child, code, customFunction, decision, format, ladder, playbook } from "../support/graphs.ts";

const CONFIG = ".soarctl-check.yaml";
const broken = (name = "gone") => playbook([note(`${name}:action_result.message`)]);
const calling = (name: string, extra?: object) => playbook([child("call", name, {}, extra)]);

function holding(playbooks: Record<string, any>, config?: string): Scratch {
  const scratch = new Scratch();
  for (const [name, content] of Object.entries(playbooks)) {
    if (typeof content === "string") scratch.write(name, content);
    else scratch.add(name, content);
  }
  if (config) scratch.write(CONFIG, config);
  return scratch;
}

const found = (scratch: Scratch, ...args: string[]) =>
  scratch
    .json(["check", ...args])
    .result.playbooks.flatMap(({ name, findings }) =>
      findings.map(({ rule, severity }) => `${name} ${severity} ${rule}`),
    );
const lineOf = (scratch: Scratch, file: string, text: string) =>
  scratch
    .read(file)
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

describe("custom code", () => {
  const twoFaults = playbook([
    code("first", [], [], '\n    x = 1\n    text = """open\n'),
    code("second", [], [], '\n    phantom.debug("""a""", missing)\n'),
  ]);

  test("one block's syntax error hides nothing in another, and both point at their lines in the .py", () => {
    const scratch = holding({ A: twoFaults });
    expect(scratch.json(["check"]).first.findings).toMatchObject([
      { rule: "python-syntax", block: "first", file: "A.py", line: lineOf(scratch, "A.py", '"""open') },
      { rule: "undefined-name", block: "second", file: "A.py", line: lineOf(scratch, "A.py", "missing") },
    ]);
  });

  test("code that the .py lacks is checked in the JSON, and code that only the .py has is checked too", () => {
    const scratch = holding({ A: playbook([code("work", [], [], "    phantom.debug(in_graph)\n")]) });
    scratch.replace("A.py", "in_graph", "in_python");
    expect(scratch.json(["check"]).first.findings.filter(({ rule }) => rule === "undefined-name")).toMatchObject([
      { file: "A.json", line: lineOf(scratch, "A.json", "in_graph"), excerpt: "phantom.debug(in_graph)" },
      { file: "A.py", line: lineOf(scratch, "A.py", "in_python"), block: "work" },
    ]);
  });

  test("a BOM and CRLF change no finding", () => {
    const scratch = holding({ A: twoFaults, B: broken() });
    const clean = scratch.json(["check"]).result;
    for (const file of ["A.json", "A.py", "B.json", "B.py"])
      scratch.write(file, `\ufeff${scratch.read(file).replaceAll("\n", "\r\n")}\r\n`);
    expect(scratch.json(["check"]).result).toEqual(clean);
  });

  test("global code and the other blocks' functions are defined", () => {
    const graph = playbook([code("work", [], [], "    phantom.debug(LIMIT, on_finish, datetime)\n")], undefined, {
      data: { globalCustomCode: "LIMIT = 1\n" },
    });
    expect(found(holding({ A: graph }))).toEqual([]);
  });

  test("code nested past the parser's stack is a finding, and the next playbook is still checked", () => {
    const deep = `    x = ${"(".repeat(20_000)}${")".repeat(20_000)}\n`;
    const scratch = holding({
      A: playbook([code("work", [], [], deep)]),
      B: playbook([code("work", [], [], "    y\n")]),
    });
    expect(found(scratch)).toEqual(["A error python-syntax", "B error undefined-name"]);
  });

  test("a custom function has an entry only when it has findings or was named", () => {
    const scratch = holding(functionFiles("clean", [], [], "def clean(**kwargs):\n    return {}\n"));
    expect(scratch.json(["check"])).toMatchObject({ code: 0, result: { playbooks: [] } });
    expect(scratch.json(["check", "clean.py"]).first).toMatchObject({ kind: "function", status: "pass" });
    scratch.replace("clean.py", "{}", "outputs");
    expect(scratch.json(["check"])).toMatchObject({ code: 1, first: { kind: "function", findings: [{ line: 2 }] } });
  });
});

test.each([
  ["a parameter", (value: string) => action("reset", "set password", "directory", { password: value })],
  ["a header", (value: string) => action("get", "get data", "http", { headers: [{ name: "X-Api-Key", value }] })],
  ["code", (value: string) => code("work", [], [], `    api_key = "${value}"; missing\n`)],
])("a secret in %s is printed in no format, even where the two files disagree on it", (_, blockWith) => {
  const scratch = holding({ A: playbook([blockWith("Zq81-graph-Value")]) });
  scratch.replace("A.py", "Zq81-graph", "Zq82-python");
  expect(found(scratch)).toEqual(expect.arrayContaining(["A error secret", "A error drift"]));
  for (const format of ["text", "json"])
    expect(scratch.run(["check", "--format", format]).stdout).not.toMatch(/Zq8|-Value/);
});

test("a join that one branch cannot open is a warning, since the other opens it", () => {
  const flow = ["start > split.0 > lookup > done > end", "split.1 > done"];
  expect(
    found(holding({ A: playbook([decision("split", [high, otherwise]), lookup(), format("done", "Done")], flow) })),
  ).toEqual(["A warning join-never-opens"]);
});

test("a graph dense with joins draws nothing", () => {
  expect(found(holding({ A: ladder(600) }))).toEqual([]);
});

test("a rule that throws becomes a finding, and the others still run", () => {
  const check = () => {
    throw new Error("oops");
  };
  const files = { name: "A", jsonPath: "A.json", pythonPath: "A.py", json: "{}", playbook: broken(), graphOnly: true };
  const findings = lint(files, [[{ name: "brittle", summary: "", why: "", check }, "notice"], ...RECOMMENDED]);
  expect(findings.map(({ rule }) => rule)).toEqual(["rule-failed", "unknown-block"]);
});

describe("siblings", () => {
  test("are found from one named file, in the work tree, the index and a revision", () => {
    const scratch = holding({
      "a/Parent": calling("Child"),
      "b/Child": playbook([lookup()]),
      "a/Orphan": calling("Gone"),
    });
    scratch.commit();
    for (const prefix of ["", ":", "HEAD:"])
      expect(found(scratch, `${prefix}a/Parent.json`, `${prefix}a/Orphan.py`)).toEqual([
        "Orphan warning missing-callee",
      ]);
  });

  test("include the custom functions beside a file outside any repository", () => {
    const scratch = new Scratch("playbooks");
    scratch.add(
      "A",
      playbook([customFunction("safe", "defang_url", { url: "x" }), note("safe:custom_function_result.data.defang")]),
    );
    expect(scratch.json(["check", "A.json"]).first.findings).toMatchObject([
      { rule: "unknown-output", message: expect.stringContaining("data.defanged`?") },
    ]);
  });

  test("come from the folders that the config names", () => {
    const shared = { playbookRepoName: "shared", playbookRepo: 3 };
    const playbooks = {
      A: calling("Child", shared),
      B: calling("Gone", shared),
      C: calling("Gone"),
      "lib/Child": playbook([lookup()]),
    };
    expect(found(holding(playbooks, "repositories: {shared: lib, local: null}"))).toEqual(["B error missing-callee"]);
  });
});

describe("the config", () => {
  test("sets severities and options, for all paths or some", () => {
    const config = `
      rules:
        unknown-block: warning
        too-many-blocks: {max: 0}
      ignore: [drafts/]
      overrides:
        - paths: old/*.json
          rules: {unknown-block: off, too-many-blocks: notice}`;
    const scratch = holding({ A: broken(), "old/B": broken(), "drafts/C": broken() }, config);
    expect(found(scratch)).toEqual([
      "A warning too-many-blocks",
      "A warning unknown-block",
      "B notice too-many-blocks",
    ]);
    expect([
      scratch.run(["check"]).code,
      scratch.run(["check", "--strict"]).code,
      scratch.run(["check", "drafts/C.py"]).code,
    ]).toEqual([0, 1, 0]);
  });

  test("chooses a preset, as the command line can", () => {
    const scratch = holding({ A: playbook([lookup()]) }, "preset: splunk-community\nignore:\n  # - drafts");
    expect(found(scratch)).toContain("A error block-note");
    expect(found(scratch, "--preset", "recommended")).toEqual([]);
  });

  test("holds team rules", () => {
    const config = `
      team-rules:
        - {name: needs-reviewer, where: 'action == "block ip" && !reviewer', message: name a reviewer}
        - {name: tagged, on: playbooks, where: tags.length == 0, message: add a tag}
      rules: {tagged: notice}`;
    const scratch = holding({ A: playbook([lookup(), block("192.0.2.1")]) }, config);
    expect(scratch.json(["check"]).first.findings).toMatchObject([
      { rule: "tagged", severity: "notice", block: null },
      { rule: "needs-reviewer", severity: "error", block: "block", message: "name a reviewer" },
    ]);
  });

  test.each([
    ["rule: {}", '"rules"'],
    ["rules: {unknown-blok: off}", '"unknown-block"'],
    ["rules: {cycle: warnin}", '"warning"'],
    ["rules: {too-many-blocks: {mx: 3}}", '"max"'],
    ["preset: recomended", '"recommended"'],
    ["team-rules: [{name: a, message: b, where: acton == 1}]", '"action"'],
    ["repositories: {local: nowhere}", "no folder nowhere"],
    ["version: 2", "upgrade"],
  ])("refuses %s", (config, hint) => {
    expect(holding({ A: broken() }, config).run(["check"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(hint),
    });
  });
});

test("a waiver covers its block, its line or the playbook, and needs a reason", () => {
  const reading = (name: string, text?: string) =>
    format(name, "{0}", ["gone:formatted_data"], { advanced: { note: text } });
  const scratch = holding({
    Block: playbook([reading("waived", "soarctl-ignore unknown-block: filled in later"), reading("other")]),
    Line: playbook([code("work", [], [], "    # soarctl-ignore undefined-name: set by the runner\n    a\n    b\n")]),
    Whole: playbook([reading("one")], undefined, { data: { notes: "soarctl-ignore unknown-block: a template" } }),
    Typo: playbook([format("done", "Done", [], { advanced: { note: "soarctl-ignore cylce: on purpose" } })]),
    Bare: playbook([reading("one", "soarctl-ignore unknown-block")]),
  });
  expect(found(scratch)).toEqual([
    "Bare error bad-waiver",
    "Bare error unknown-block",
    "Block error unknown-block",
    "Line error undefined-name",
    "Typo error bad-waiver",
  ]);
});

test("a baseline hides today's findings wherever they move, and no new one", () => {
  const scratch = holding({ A: broken(), B: broken() });
  expect(scratch.run(["check", "--update-baseline"]).code).toBe(0);
  scratch.run(["check", "A.json", "--update-baseline"]);
  scratch.add("A", playbook([lookup(), note("gone:action_result.message")]));
  expect(scratch.json(["check"])).toMatchObject({ code: 0, result: { playbooks: [{ known: 1 }, { known: 1 }] } });
  scratch.add("B", broken("lost"));
  expect(found(scratch)).toEqual(["B error unknown-block"]);
});

test("the summary counts what the baseline hides in a custom function", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("custom_functions/defang_url.py", /$/, "\n    return undefined_name\n");
  scratch.run(["check", "custom_functions", "--update-baseline"]);
  expect(scratch.run(["check", "custom_functions"]).stdout).toMatch(/1 custom function: 1 pass \(\d in the baseline\)/);
});

test("--since checks what changed and what calls it", () => {
  const scratch = holding({ Parent: calling("Child"), Child: playbook([lookup()]), Old: broken() });
  scratch.commit();
  expect(scratch.json(["check", "--since", "HEAD"])).toMatchObject({ code: 0, statuses: {} });
  scratch.git("mv", "Child.json", "Renamed.json");
  scratch.git("mv", "Child.py", "Renamed.py");
  expect(Object.keys(scratch.json(["check", "--since", "HEAD"]).statuses)).toEqual(["Parent", "Renamed"]);
  expect(found(scratch, "--since", "HEAD")).toEqual(["Parent warning missing-callee"]);
});

test("--since also checks what calls a changed playbook from its Python alone", () => {
  const scratch = holding({ Child: playbook([lookup()]), Parent: playbook([lookup()]), Other: playbook([lookup()]) });
  const call = '\ndef by_hand(container):\n    phantom.playbook("local/Child", container=container)\n';
  scratch.write("Parent.py", scratch.read("Parent.py") + call);
  scratch.commit();
  scratch.git("rm", "--quiet", "Child.json", "Child.py");
  expect(Object.keys(scratch.json(["check", "--since", "HEAD"]).statuses)).toEqual(["Parent"]);
});

describe("--fix", () => {
  const misspelt = (path: string) =>
    playbook([lookup(), note(`lookup:action_result.${path}`), note("lookups:action_result.message", "guess")]);

  test("applies the only right answers, leaves the guesses, and leaves no drift", () => {
    const graph = misspelt("data*.country");
    graph.coa.data.edges.push({ sourceNode: "2", targetNode: "9" });
    const scratch = holding({ A: graph, Expected: misspelt("data.*.country") });
    expect(scratch.json(["check", "A.json", "--fix"]).first).toMatchObject({
      fixed: 2,
      findings: [{ rule: "unknown-block" }],
    });
    expect([scratch.read("A.json"), scratch.read("A.py")]).toEqual([
      scratch.read("Expected.json"),
      scratch.read("Expected.py"),
    ]);
  });

  test("keeps a hand edit", () => {
    const scratch = holding({ A: misspelt("data*.country") });
    scratch.replace("A.py", '"intel"', '"by_hand"');
    expect(scratch.run(["check", "--fix"]).stderr).toContain("Not fixed");
    expect(scratch.read("A.py")).toContain("by_hand");
  });
});

test.each([
  ["artifact:*.cef.port", "artifact:*.cef.port"],
  ["artifact:cef.port", "artifact:*.cef.port"],
  ["artifacts:*.name", "artifact:*.name"],
  ["artifact.*.name", "artifact:*.name"],
  ["artifact:*.sourceAddress", "artifact:*.cef.sourceAddress"],
  [" container:id", "container:id"],
  ["container:severty", "container:severity"],
  ["lookup.action_result.status", "lookup:action_result.status"],
  ["lookup:action_results.status", "lookup:action_result.status"],
  ["lookup:action_result.data[0].ip", "lookup:action_result.data.0.ip"],
  ["lookup:action_result.*.ip", "lookup:action_result.data.*.ip"],
  ["lookup:action_result.data.ip", "lookup:action_result.data.*.ip"],
  ["filtered_data:split:condition1:artifact:*.id", "filtered-data:split:condition_1:artifact:*.id"],
  ...[
    "PROBLEM Service Alert: disk",
    "https://example.com/a",
    "12:30:00",
    "contains:x",
    "artifact.zip",
    "artifact:*.cef.internet message id",
  ].map((text) => [text, text]),
])("%s is taken to mean %s", (written, meant) => {
  const files = {
    name: "A",
    jsonPath: "A.json",
    pythonPath: "A.py",
    json: "{}",
    playbook: playbook([lookup(), block(written)]),
    graphOnly: true,
  };
  const suggestions = lint(files, RECOMMENDED).map(({ message }) => /did you mean `(.*)`/.exec(message)?.[1]);
  expect(suggestions).toEqual(written === meant ? [] : [meant]);
});
