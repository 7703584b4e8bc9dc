import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findDrift } from "../../src/compile/drift.ts";
import { sealState } from "../../src/playbook/seal.ts";
import { withFunctionPort } from "../../src/refactor/function-definition.ts";
import { isUntouched, stamped } from "../../src/testing/generate/stamp.ts";
import { Scratch } from "../support/cli.ts";
import { action, child, code, playbook } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";
import { childPlaybook, repository } from "../support/repository.ts";

function filesOf(scratch: Scratch): Record<string, string> {
  const names = readdirSync(scratch.root, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    names
      .filter((name) => /\.(json|py|yaml)$/.test(name))
      .map((name) => [name, readFileSync(scratch.path(name), "utf8")]),
  );
}

const PARENT_TEST = stamped(`playbook: ../Parent.json
given:
  container: { label: phishing, name: phishing } # the label
  lists: { blocked: [[x]] }
  mocks:
    Child: { when: { url: [x] }, outputs: { verdict: [bad] } }
    tidy_1: { data: { clean: x } }
tests:
  - name: tells
    expect:
      actions: { mail: { assets: ['smtp'] } }
      calls: [{ block: tidy_1, name: local/tidy, inputs: { $exactly: [{ text: x }] } }]
`);

// Each row: the words, and text that each of some files must hold afterwards.
test.each<[string, Record<string, string[]>]>([
  [
    "asset smtp mail_eu",
    {
      "Parent.py": ['assets=["mail_eu"]', 'in ["mail_eu", "pager"]'],
      "Old.py": ["assets=['mail_eu']"],
      "Old.json": ['"asset_name": "mail_eu"'],
      "tests/Parent.test.yaml": ["['mail_eu']"],
      "soarctl.map.yaml": ["{ mail_eu: smtp }"],
      ".soarctl-check.yaml": ["assets.includes('mail_eu')"],
    },
  ],
  [
    "list blocked denied",
    { "Parent.py": ['BLOCKED = "denied"', "custom_list:denied"], "tests/Parent.test.yaml": ["{ denied: [[x]] }"] },
  ],
  [
    "label phishing email",
    {
      "Parent.py": ['== "email"', 'label="email"'],
      "tests/Parent.test.yaml": ["{ label: email, name: phishing } # the label"],
    },
  ],
  [
    "playbook Child Score",
    {
      "Score.py": ["def look("],
      "Parent.py": ['# call playbook "local/Score"'],
      "Top.py": ['phantom.playbook("vendor/Child"'],
      "Old.json": ['"playbook": "local/Score"', '\\"local/Score\\", container'],
      "Score.test.yaml": ["playbook: Score.json"],
      "tests/Parent.test.yaml": ["Score: { when"],
      ".soarctl-check.yaml": ["paths: Score.json"],
    },
  ],
  [
    "function tidy trim",
    {
      "custom_functions/trim.py": ["def trim("],
      "Parent.py": ['custom_function="local/trim"', '"text": name_value'],
      "tests/Parent.test.yaml": ["name: local/trim"],
    },
  ],
  [
    "input url link --of Child",
    {
      "Child.py": ["look__seen = playbook_input_link_values"],
      "Spare.py": ["playbook_input:url"],
      "Parent.py": ['"link": '],
      "Child.test.yaml": ["inputs: { link"],
      "tests/Parent.test.yaml": ["when: { link"],
    },
  ],
  [
    "output verdict rating --of Child",
    {
      "Child.py": ['"rating": '],
      "Parent.py": ["add_list(BLOCKED, score_output_rating_values)"],
      "Child.test.yaml": ["outputs: { rating"],
      "tests/Parent.test.yaml": ["outputs: { rating"],
    },
  ],
  [
    "input text raw --of tidy",
    {
      "custom_functions/tidy.py": ["def tidy(raw=None", "raw (CEF type: url)", "str(raw)", '"{raw} is'],
      "Parent.py": ['"raw": name_value'],
      "tests/Parent.test.yaml": ["[{ raw: x }]"],
    },
  ],
  [
    "output clean neat --of tidy",
    {
      "custom_functions/tidy.py": ["neat (CEF type: url)", 'outputs["neat"] =', "outputs['neat']"],
      "Parent.py": ["custom_function_result.data.neat"],
      "tests/Parent.test.yaml": ["data: { neat: x }"],
    },
  ],
])("rename %s changes every user, and back restores every byte", (words, holds) => {
  const scratch = repository();
  scratch.write("tests/Parent.test.yaml", PARENT_TEST);
  scratch.write(
    "Child.test.yaml",
    "playbook: Child.json\ntests:\n  - { name: a, given: { inputs: { url: [x] } }, expect: { outputs: { verdict: [x] } } }\n",
  );
  scratch.write("soarctl.map.yaml", "instances:\n  prod: { assets: { smtp: smtp } }\n");
  scratch.write(
    ".soarctl-check.yaml",
    "overrides: [{ paths: Child.json }]\nteam-rules:\n  - name: no-mail\n    message: No mail.\n    where: assets.includes('smtp')\n",
  );
  const before = filesOf(scratch);
  const [kind, old, now, ...rest] = words.split(" ");

  expect(scratch.json(["rename", kind, old, now, ...rest]).code).toBe(0);
  for (const [file, texts] of Object.entries(holds))
    for (const text of texts) expect(scratch.read(file)).toContain(text);
  expect(isUntouched(scratch.read("tests/Parent.test.yaml"))).toBe(true);
  for (const stem of ["Parent", "Top", now === "Score" ? now : "Child"]) {
    const [graph, python] = [JSON.parse(scratch.read(`${stem}.json`)), scratch.read(`${stem}.py`)];
    expect([findDrift(graph, python).status, sealState(graph, python)]).toEqual(["clean", "holds"]);
  }

  scratch.run(["rename", kind, now, old, ...rest]);
  expect(filesOf(scratch)).toEqual(before);
});

test("a dry run shows the diff and what it cannot follow, and writes nothing", () => {
  const scratch = repository();
  const before = filesOf(scratch);
  const { stdout } = scratch.run(["rename", "list", "blocked", "denied", "--dry-run"]);
  expect(stdout).toContain('-BLOCKED = "blocked"\n+BLOCKED = "denied"');
  expect(stdout).toMatch(/Parent\.py:\d+: works out the list as it runs: container\["name"\]/);
  expect(filesOf(scratch)).toEqual(before);
});

test("a list that a code block is handed, by name or as a datapath, is renamed in the block", () => {
  const scratch = new Scratch();
  const reads = "\n    phantom.get_list(input_parameter_1)\n\n";
  scratch.add("Reads", playbook([code("read", ["hosts", "container:id", "hosts", "custom_list:hosts"], [], reads)]));
  scratch.run(["rename", "list", "hosts", "servers"]);
  const graph = JSON.parse(scratch.read("Reads.json"));
  expect(graph.coa.data.nodes[2].data.inputParameters).toEqual([
    "hosts",
    "container:id",
    "servers",
    "custom_list:servers",
  ]);
  expect(findDrift(graph, scratch.read("Reads.py")).status).toBe("clean");
});

test("moving one playbook to another asset leaves the others their mapping", () => {
  const scratch = repository();
  scratch.write("soarctl.map.yaml", "instances: { prod: { assets: { smtp: mail_prod } } }");
  const { files, unfollowed } = scratch.json(["rename", "asset", "smtp", "relay", "Old.json"]).result;
  expect(files.map(({ path }) => path)).toEqual(["Old.json", "Old.py"]);
  expect(unfollowed).toMatchObject([{ path: "soarctl.map.yaml" }]);
});

test("a pattern of the config that stops matching is pointed out", () => {
  const scratch = repository();
  scratch.write(".soarctl-check.yaml", "ignore: Spa*");
  expect(scratch.run(["rename", "playbook", "Spare", "Extra"]).stdout).toContain("matches only one of Spare and Extra");
});

test("a hand edit, its broken seal and the line ends all stay", () => {
  const scratch = repository();
  scratch.replace(
    "Parent.py",
    "def on_finish",
    'def mine():\n    phantom.act("ping", assets=["smtp"])\n\ndef on_finish',
  );
  scratch.replace("Parent.py", /\n/g, "\r\n");
  const [python, { hash }] = [scratch.read("Parent.py"), JSON.parse(scratch.read("Parent.json")).coa.data];
  expect(scratch.json(["rename", "asset", "smtp", "mail"]).statuses).toMatchObject({
    Parent: "written",
    Top: "unchanged",
  });
  expect(scratch.read("Parent.py")).toBe(python.replaceAll('"smtp"', '"mail"'));
  expect(JSON.parse(scratch.read("Parent.json")).coa.data.hash).toBe(hash);
});

test.each<[string, string, (scratch: Scratch) => void]>([
  ["playbook Child spare", "Spare.json already has that name", () => {}],
  ["playbook Child Gone", "would start to call this one", () => {}],
  ["asset smtp pager", "--merge", () => {}],
  ["function tidy json", "already uses the name `json`", () => {}],
  ["playbook Child Score Child.json Parent.json", "outside the paths", () => {}],
  ["playbook Child Score", "Score.json already exists", (scratch) => scratch.write("Score.json", "{}")],
  ["asset smtp mail", "cannot be read", (scratch) => scratch.replace("Old.json", /\}$/, "")],
  ["asset smtp mail", "not valid YAML", (scratch) => scratch.write("a.test.yaml", "playbook: Parent.json\nx: [smtp")],
])("rename %s is refused whole: %s", (words, reason, prepare) => {
  const scratch = repository();
  prepare(scratch);
  const before = filesOf(scratch);
  const { code, result } = scratch.json(["rename", ...words.split(" ")]);
  expect(code).toBe(1);
  expect(result.playbooks.filter(({ status }) => status !== "unchanged")).toMatchObject([
    { status: "refused", reason: expect.stringContaining(reason) },
  ]);
  expect(filesOf(scratch)).toEqual(before);
});

test("a repository inside this one keeps its own playbook of that name", () => {
  const scratch = repository();
  scratch.add("vendor/Child", childPlaybook());
  scratch.add("vendor/Caller", playbook([child("score", "Child", {})]));
  scratch.write(".soarctl-check.yaml", "repositories: { vendor: vendor }");
  const { files } = scratch.json(["rename", "playbook", "Child", "Score"]).result;
  expect(files.map(({ path }) => path).join(" ")).toBe("Score.json Score.py Old.json Old.py Parent.json Parent.py");
});

test("the baseline still hides findings that name the thing, or its file", () => {
  const scratch = repository();
  scratch.write(".soarctl-check.yaml", "repositories: { local: . }");
  scratch.replace("Child.py", "def look(", "import os\nos.system(x)\ndef look(");
  scratch.add("Wrong", playbook([child("score", "Child", { nope: ["container:name"] })]));
  scratch.run(["check", "--update-baseline"]);
  expect(Object.keys(JSON.parse(scratch.read(".soarctl-baseline.json")).playbooks)).toEqual(
    expect.arrayContaining(["Child.json", "Wrong.json"]),
  );
  scratch.run(["rename", "playbook", "Child", "Score"]);
  expect(scratch.read(".soarctl-baseline.json")).toContain('"Score.json"');
  expect(scratch.json(["check"]).result.playbooks.flatMap(({ findings }) => findings)).toEqual([]);
});

test("a function's output is renamed only where the function writes it", () => {
  const port = { of: "functions", side: "output", old: "ip", now: "host" } as const;
  const renamed = (body: string) => withFunctionPort(`def f(rows):\n${body}`, "f", port);
  const body =
    '    outputs = []\n    for row in rows:\n        item = {"ip": row["ip"]}\n        outputs.append(item)\n    return outputs';
  expect(renamed(body)).toContain('{"host": row["ip"]}');
  expect(() => renamed("    return rows")).toThrow("does not write the key");
});

/** The repository with one more playbook, whose code block has these lines and the output `kept`. */
function withCode(...lines: string[]) {
  const scratch = repository();
  scratch.add("Own", playbook([code("own", [], ["kept"], `\n${lines.map((line) => `    ${line}\n`).join("")}\n`)]));
  const rename = (words: string) => {
    const { result } = scratch.json(["rename", ...words.split(" ")]);
    const python = scratch.read("Own.py");
    expect(findDrift(JSON.parse(scratch.read("Own.json")), python).status).toBe("clean");
    const listed = result.unfollowed.filter(({ path }) => path === "Own.py");
    return { python, result, left: listed.map(({ line }) => python.split("\n")[line - 1]?.trim()) };
  };
  return { scratch, rename };
}

test("an input is renamed as a keyword too, and each call whose inputs are not known is listed", () => {
  const unknown = [
    'phantom.playbook("local/Child", inputs=json.loads(handle))',
    'phantom.playbook("local/Child", **handle)',
    'phantom.playbook("local/Child" if handle else "local/Spare", inputs=dict(url=3))',
    'start("local/Child", dict(url=4))',
  ];
  const { scratch, rename } = withCode(
    'name = "local/Child"',
    "given = dict(url=1)",
    "given.update(url=2)",
    "phantom.debug(given)",
    "phantom.playbook(name, inputs=given)",
    'phantom.custom_function("local/tidy", parameters=[dict(text=5)])',
    ...unknown,
  );
  const before = filesOf(scratch);
  const { python, left } = rename("input url link --of Child");
  expect(python.match(/\w+=\d/g)).toEqual(["link=1", "link=2", "text=5", "url=3", "url=4"]);
  expect(left.sort()).toEqual(unknown.sort());
  rename("input link url --of Child");
  expect(filesOf(scratch)).toEqual(before);
  expect(rename("input text raw --of tidy").python).toContain("[dict(raw=5)]");
});

test("a child is followed through short statements and other imports, and any string that is left is listed", () => {
  const { python, left } = withCode(
    "import phantom.rules as ph",
    "todo = []",
    'if handle: todo += ["local/Child"]',
    "for name in todo: ph.playbook(name)",
    'table = {"a": "local/Child"}',
    'ph.playbook("vendor/Child")',
  ).rename("playbook Child Kid");
  expect(python).toContain('todo += ["local/Kid"]');
  expect(left).toContain('table = {"a": "local/Child"}');
});

test("a name whose variable has other uses stays, and is listed", () => {
  const shared = ['queried = "phishing"', 'own__kept = "phishing"', 'first = "phishing"'];
  const { python, left } = withCode(
    ...shared,
    'logged = "phishing"',
    "second = first",
    "for label in [queried, own__kept, first, second, logged]: phantom.set_label(container, label)",
    'phantom.comment(container, f"index={queried}" + second)',
    'if logged: phantom.debug(f"now {logged}")',
  ).rename("label phishing mail");
  expect(python).toContain('logged = "mail"');
  expect(left.sort()).toEqual(shared.sort());
});

test("a dictionary that is also sent elsewhere keeps its key", () => {
  const { result } = withCode(
    'given = {"url": 1}',
    'requests.post("https://example.com", json=given)',
    'phantom.playbook("local/Child", inputs=given)',
  ).rename("input url link --of Child");
  expect(result.playbooks.find(({ reason }) => reason).reason).toContain("json=given");

  const port = { of: "functions", side: "output", old: "ip", now: "host" } as const;
  const renamed = (use: string) =>
    withFunctionPort(`def f(x):\n    row = dict(ip=x)\n    rows = [row]\n    ${use}\n    return rows`, "f", port);
  for (const use of ["post(json=row)", "post(json.dumps(rows))", "for one in rows: post(**one)", "post(row.copy())"])
    expect(() => renamed(use)).toThrow("a dictionary of its own");
  for (const use of ["assert json.dumps(rows)", "post([row for row in x])", "if row not in rows: rows.append(row)"])
    expect(renamed(use)).toContain("dict(host=x)");
});

test("an assistant that chose the toolset renames, and can merge two assets", async () => {
  const scratch = new Scratch();
  scratch.add("Mail", playbook([action("mail", "send email", "a", {}, { connectorConfigs: ["a", "b"] })]));
  const { call } = await connect(scratch.root, ["--toolsets", "repository", "--workspace", "."]);
  expect((await call("repository_inventory", { name: "a" })).text).toContain("used by Mail.json");
  await call("repository_rename", { kind: "asset", old: "a", new: "b", merge: true });
  expect(scratch.read("Mail.py")).toContain('assets=["b"]');
});
