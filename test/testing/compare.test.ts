import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

/** One home for all, so that Python is started from nothing only once. */
const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME } };

/** Against a copy, in a folder of its own, with an edit to both halves. */
function compared(edit: (text: string) => string) {
  const scratch = new Scratch("playbooks");
  for (const half of ["json", "py"]) scratch.write(`new/Copy.${half}`, edit(scratch.read(`Phishing_Triage.${half}`)));
  return scratch.json(["diff", "Phishing_Triage.json", "new/Copy.json", "--run"], shared);
}

test("renamed blocks are no difference, and keep their mocks", () => {
  const { first } = compared((text) => text.replace(/ask_analyst|score_links|block_url/g, "new_$&"));
  expect(first).toMatchObject({ status: "behaviour", runs: "same", coverage: { blocks: { missed: [] } } });
});

test("renamed blocks that call one action on two branches of a prompt keep their own mocks", () => {
  const scratch = new Scratch();
  const note = (text) => `{type: action, action: add note, asset: desk, parameters: {text: ${text}}}`;
  for (const name of ["old", "new"])
    scratch.write(
      `${name}.yaml`,
      `start: ${name}_ask\nblocks:\n  ${name}_ask: {type: prompt, role: Observer, message: Go, questions: [Go?], next: pick}\n` +
        `  pick: {type: decision, branches: [{if: "${name}_ask:action_result.summary.responses.0 == Yes", next: ${name}_yes}, {else: true, next: ${name}_no}]}\n` +
        `  ${name}_yes: ${note("agreed")}\n  ${name}_no: ${note("refused")}\n`,
    );
  expect(scratch.run(["new", "old.yaml", "new.yaml"]).code).toBe(0);
  expect(scratch.json(["diff", "old.json", "new.json", "--run"], shared).first.runs).toBe("same");
});

test("a changed block that no scenario reaches is named", () => {
  const scratch = new Scratch();
  const spec = (asset) =>
    `start: never\nblocks:\n  never: {type: decision, branches: [{if: 1 == 2, next: block_url}]}\n` +
    `  block_url: {type: action, action: block url, asset: ${asset}, parameters: {url: x}}\n`;
  for (const asset of ["old", "new"]) scratch.write(`${asset}.yaml`, spec(asset));
  expect(scratch.run(["new", "old.yaml", "new.yaml"]).code).toBe(0);
  expect(scratch.run(["diff", "old.json", "new.json", "--run"], shared).stdout).toMatch(
    /no difference was found .* but not the changed `block_url`/,
  );
});

test("many changed blocks that no scenario reaches are counted, and the JSON names them all", () => {
  const scratch = new Scratch();
  const names = Array.from({ length: 11 }, (_, at) => `block_${at}`);
  const spec = (asset) =>
    `start: never\nblocks:\n  never: {type: decision, branches: [{if: 1 == 2, next: [${names}]}]}\n` +
    names
      .map((name) => `  ${name}: {type: action, action: block url, asset: ${asset}, parameters: {url: x}}\n`)
      .join("");
  for (const asset of ["old", "new"]) scratch.write(`${asset}.yaml`, spec(asset));
  expect(scratch.run(["new", "old.yaml", "new.yaml"]).code).toBe(0);
  const command = ["diff", "old.json", "new.json", "--run"];
  expect(scratch.run(command, shared).stdout).toMatch(/but not the changed (`\w+`, ){7}`\w+` and 3 more/);
  expect(scratch.json(command, shared).first.coverage.blocks.missed).toEqual(expect.arrayContaining(names));
});

test("a difference comes with a scenario that shows it", () => {
  const { first } = compared((text) =>
    text.replace('"==", "success"', '"==", "failed"').replaceAll('logical_operator="and"', 'logical_operator="or"'),
  );
  expect(first.runs).toBe("different");
  expect(first.differences).toContainEqual({
    name: expect.stringContaining("ask_analyst times out"),
    given: expect.objectContaining({ mocks: expect.objectContaining({ ask_analyst: { timeout: true } }) }),
    effects: expect.arrayContaining([expect.stringMatching(/^`block_url` now runs/)]),
  });
});

test.each(["import pandas", "def broken(:"])("a version with `%s` cannot run, so the verdict is unknown", (line) => {
  const { first } = compared((text) => text.replace("import json", line));
  expect(first).toMatchObject({ runs: "unknown", reason: expect.stringContaining("Copy.py") });
});

test("a changed secret is a difference, and is not shown", () => {
  const { first } = compared((text) =>
    text.replace('    phantom.act("block url"', '    parameters[0]["auth"] = "9f8Hq2Lx" + "7Zt4Wb1N"\n$&'),
  );
  expect(first.runs).toBe("different");
  expect(JSON.stringify(first.differences)).not.toContain("7Zt4Wb1N");
});

test("against git, the repository's tests run too, and the comment carries the result", () => {
  const scratch = new Scratch("playbooks");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: scratch.root });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start");
  // No search finds this value, but a written test gives it.
  scratch.replace(
    "Phishing_Triage.py",
    '"category": "phishing",',
    '"category": "phishing" * (1 + str(locals()).count("bad.exam" + "ple")),',
  );
  const comment = scratch.run(["diff", "--since", "HEAD", "--run", "--format", "markdown"], shared).stdout;
  expect(comment).toContain('run "blocks a malicious link once the analyst agrees": `block_url` differs');
  git("add", ".");
  expect(scratch.json(["diff", "--staged", "--run"], shared).first.runs).toBe("different");
});

/** Builds the specs in the folders `old` and `new`. Where a spec has `<a|b>`, the first gets a and the second b. */
function built(specs: Record<string, string>) {
  const scratch = new Scratch();
  for (const [at, folder] of ["old", "new"].entries()) {
    const pick = (text: string) => text.replace(/<([^<|>]*)\|([^<|>]*)>/g, `$${at + 1}`);
    const files = Object.entries(specs).map(([name, spec]) => {
      scratch.write(`specs/${pick(name)}.yaml`, pick(spec));
      return `specs/${pick(name)}.yaml`;
    });
    expect(scratch.run(["new", ...files, "--out", folder])).toMatchObject({ code: 0 });
  }
  return scratch;
}

/** The entry of each playbook, by its name. */
function entriesOf(scratch: Scratch): Record<string, any> {
  const { playbooks } = JSON.parse(scratch.run(["diff", "old", "new", "--run", "--json"], shared).stdout);
  return Object.fromEntries(playbooks.map((entry) => [entry.name, entry]));
}

const verdictsOf = (entries: Record<string, any>) =>
  Object.fromEntries(Object.entries(entries).map(([name, { runs }]) => [name, runs]));

const action = (name: string, parameters = "u: x", more = "") =>
  `{type: action, action: ${name}, asset: x, parameters: {${parameters}}, ${more}}`;
const comment = (text: string) => `{type: api, calls: {comment: {comment: "${text}"}}}`;

test("a mock follows its block when another block takes the name", () => {
  const spec = (first: string, second: string, query: string) => `start: [${first}, ${second}]
blocks:
  ${first}: ${action("run query", "q: one", "next: d")}
  ${second}: ${action("run query", `q: ${query}`)}
  d: {type: decision, branches: [{if: "${first}:action_result.summary.n > 0", next: c}]}
  c: ${comment("found")}`;
  const scratch = built({
    Shifted: spec("<s1|s2>", "<s2|s3>", "two"),
    Swapped: spec("<s1|s2>", "<s2|s1>", "two"),
    Twins: spec("<s1|s2>", "<s2|s3>", "one"),
    Queries: spec("s1", "s2", "<two|one>").replace("q: one", "q: <one|two>"),
  });
  scratch.write(
    "old/Shifted.test.yaml",
    "version: 1\nplaybook: Shifted.json\ntests: [{name: late, given: {order: [s1]}, expect: {status: success}}]",
  );
  expect(verdictsOf(entriesOf(scratch))).toEqual({
    Shifted: "same",
    Swapped: "same",
    Twins: "same",
    Queries: "different",
  });
});

test("a child's new name, or that of its input or output, is no difference to its parent, but another child is", () => {
  const child = (name: string, input: string, output: string, block = "s") =>
    `{inputs: {${input}: {}}, outputs: {${output}: "${block}:action_result.summary.v"}, start: ${block},
      blocks: {${block}: ${action(name, `u: "playbook_input:${input}"`, "next: end")}}}`;
  const parent = (name: string, input: string, output: string) =>
    `{start: k, blocks: {c: ${comment(`k:playbook_output:${output}`)},
      k: {type: playbook, playbook: local/${name}, inputs: {${input}: "artifact:*.cef.u"}, next: c}}}`;
  const scratch = built({
    "<Kid|Child>": child("scan", "<u|url>", "<v|w>", "<s|scan_it>"),
    Ports: child("<scan|detonate>", "<u|url>", "<v|w>"),
    "Block_<ip|domain>": child("block <ip|domain>", "<ip|domain>", "v"),
    Renamed: parent("<Kid|Child>", "<u|url>", "<v|w>"),
    Follows: parent("Ports", "<u|url>", "<v|w>"),
    Other: parent("Block_<ip|domain>", "<ip|domain>", "v"),
  });
  scratch.write(
    "old/Renamed.test.yaml",
    `version: 1\nplaybook: Renamed.json\ntests: [{name: by child, expect: {status: success},
      given: {artifacts: [{cef: {u: a}}], mocks: {Kid: {when: {u: [a]}, outputs: {v: [b]}}}}}]`,
  );
  expect(verdictsOf(entriesOf(scratch))).toMatchObject({ Renamed: "same", Follows: "same", Other: "different" });
});

test("new names for a custom function and its input are no difference, even where it is mocked", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("custom_functions/defang_url.py", /^ {4}return /m, '    label = f"Defanging {url}"\n$&');
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: scratch.root });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start");
  expect(scratch.run(["rename", "function", "defang_url", "make_safe"]).code).toBe(0);
  expect(scratch.run(["rename", "input", "url", "link", "--of", "make_safe"]).code).toBe(0);
  const { playbooks } = JSON.parse(scratch.run(["diff", "--since", "HEAD", "--run", "--json"], shared).stdout);
  expect(playbooks.find(({ name }) => name === "Url_Reputation").runs).toBe("same");
});

const only = (block: string) => `{start: a, blocks: {a: ${block}}}`;
const code = (lines: string, input = "") => only(`{type: code, inputs: [${input}], code: ${JSON.stringify(lines)}}`);
const post = (options: string) => code(`import requests\nrequests.post("https://api.example/x", ${options})`);

test("all that reaches the outside is compared, and no header's value is shown", () => {
  const changed = {
    Reviewer: only(action("block url", "u: x", "<reviewer: alice|>")),
    Delay: only(action("block url", "u: x", "delay: <60|5>")),
    Minutes: only("{type: prompt, role: Observer, message: Go, minutes: <30|5>, questions: [Go?]}"),
    Header: post("headers={'X-Tenant': 'tenant-<one|two>'}"),
    Auth: post("auth=('me', 'tenant-<one|two>')"),
    Session: code(
      "import requests\ns = requests.Session()\ns.headers.update({'X-Id': 'tenant-<one|two>'})\ns.get('https://api.example/x')",
    ),
    Saved: code("phantom.save_object(key='k', value={'a': <1|2>}, container_id=container['id'])"),
    Elsewhere: code("phantom.comment(container=42, comment='<a|b>')"),
    Automation: code("phantom.add_artifact(container, {}, {'a': 1}, 'event', 'x', 'low', run_automation=<True|False>)"),
  };
  const entries = entriesOf(
    built({
      ...changed,
      Spelling: post(
        "<json={'a': 1}, headers={'X-Id': '1'}|data=json.dumps({'a': 1}), headers={'x-id': '1', 'Content-Type': 'application/json'}>",
      ),
    }),
  );
  expect(verdictsOf(entries)).toEqual({
    ...Object.fromEntries(Object.keys(changed).map((name) => [name, "different"])),
    Spelling: "same",
  });
  expect(entries.Header.differences[0].effects[0]).toContain("x-tenant");
  expect(JSON.stringify(Object.values(entries).map(({ differences }) => differences))).not.toContain("tenant-");
});

test("setting a field to the value that a case usually starts with shows, in a comparison and in generated tests", () => {
  const dropped = (call: string) => only(`{type: api, calls: {<${call}, |>comment: {comment: hi}}}`);
  const scratch = built({
    Severity: dropped("set_severity: {severity: medium}"),
    Status: dropped("set_status: {status: new}"),
    Tag: code("<phantom.remove_tags(container, 'pending')|pass>"),
    Guarded: code("<|if container['severity'] != 'medium': >phantom.set_severity(container, 'medium')"),
  });
  expect(verdictsOf(entriesOf(scratch))).toEqual({
    Severity: "different",
    Status: "different",
    Tag: "different",
    Guarded: "same",
  });
  expect(scratch.run(["test", "--generate", "old"], shared).code).toBe(0);
  for (const name of ["Severity", "Status", "Tag"])
    scratch.write(`new/${name}.test.yaml`, scratch.read(`old/${name}.test.yaml`));
  expect(scratch.run(["test", "new"], shared).stdout).toContain("3 tests: 3 failed");
});

test("conditions that differ are tried on values that tell them apart, but only on values that can occur", () => {
  const branching = (type: string, condition: string, more = "") =>
    `d: {type: ${type}, ${more} branches: [{if: "${condition}", next: a}]}, a: ${action("block url")}`;
  const spec = (...parts: Parameters<typeof branching>) => `{start: d, blocks: {${branching(...parts)}}}`;
  const anyCase = "case_sensitive: <true|false>,";
  const eachFile = (test: string, first = "") =>
    code(
      `${first}for f in container_artifact_cef_item_0:\n  if f and ${test}:\n    phantom.comment(container, 'hit')`,
      '"artifact:*.cef.f"',
    );
  const changed = {
    Longer: spec("filter", "evil <==|in> artifact:*.cef.v"),
    Shorter: spec("filter", "artifact:*.cef.v <==|in> evil"),
    Case: spec("decision", "artifact:*.cef.v == Malicious", anyCase),
    Suffix: eachFile("f.endswith(<'.exe'|('.exe', '.dll')>)"),
    Fewer: eachFile("f.endswith(<('.exe', '.dll')|'.exe'>)"),
    Lower: eachFile("f<|.lower()> == 'a.exe'"),
    Built: eachFile("f.endswith(tuple(kinds))", "kinds = []\nkinds += ['.exe'<|, '.dll'>]\n"),
  };
  const unchanged = {
    Answer: `{start: p, blocks: {p: {type: prompt, role: Observer, message: Go, questions: [Go?], next: d},
      ${branching("decision", "p:action_result.summary.responses.0 == Yes", anyCase)}}}`,
    Severity: spec("decision", "container:severity == high", anyCase),
    Status: `{start: s, blocks: {s: ${action("scan", "u: x", "next: d")},
      ${branching("decision", "s:action_result.status <== success|!= failed>")}}}`,
    Rewritten: eachFile("<f == 'a' or f == 'b'|f in ('a', 'b')>"),
  };
  const all = (specs: object, verdict: string) => Object.keys(specs).map((name) => [name, verdict]);
  expect(verdictsOf(entriesOf(built({ ...changed, ...unchanged })))).toEqual(
    Object.fromEntries([...all(changed, "different"), ...all(unchanged, "same")]),
  );
});
