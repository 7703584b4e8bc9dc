import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { WORKING_KINDS } from "../../src/author/blocks/kinds.ts";
import { decodePayload } from "../../src/author/clipboard/payload.ts";
import { fixture, Scratch } from "../support/cli.ts";

const base64 = (value: any) =>
  Buffer.from(typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value)).toString("base64");
const opened = (payload: string) => JSON.parse(Buffer.from(payload, "base64").toString());

describe("block", () => {
  const { nodes } = JSON.parse(fixture("playbooks/Phishing_Triage.json")).coa.data;
  nodes[9].data.template = "Grüße 😀 \u202e {0}";
  const envelope = { coa_data: { nodes: { 9: nodes[9] }, edges: [], coa_schema_version: "5.0.20", future: 1 } };
  const payload = base64(envelope);

  test("decode and encode are inverses", () => {
    const scratch = new Scratch();
    const { stdout } = scratch.run(["block", "decode", payload, "--json"]);
    expect(JSON.parse(stdout)).toEqual(envelope);
    expect(opened(scratch.run(["block", "encode", "-"], { input: stdout }).stdout)).toEqual(envelope);
    expect(opened(scratch.run(["block", "encode", JSON.stringify([nodes[9]])]).stdout).coa_data.nodes).toEqual({
      9: nodes[9],
    });
    scratch.write("copied.txt", `\ufeff${payload}\r\n`);
    expect(scratch.run(["block", "decode", "copied.txt"]).stdout).toMatch(/^1 block .*\n +9 +write_summary +format/);
    expect(scratch.run(["block", "decode", "copied.txt", "--python"]).stdout).toContain("def write_summary(");
  });

  test.each([
    ["wrapped", payload.replace(/.{76}/g, "$&\r\n")],
    ["quoted", ` "${payload}" `],
    ["unpadded", payload.replace(/=+$/, "")],
    ["fenced", `\`\`\`text\n${payload}\n\`\`\``],
    ["in a reply", `> ${payload.replace(/.{60}/g, "$&\n> ")}`],
  ])("a payload may be %s", (_how, text) => expect(decodePayload(text, "x")).toEqual(envelope));

  test.each([
    [payload.slice(0, -40), "cut short"],
    [payload.slice(41), "its start is missing"],
    [base64(payload), "encoded twice"],
    [JSON.stringify(envelope), "looks like JSON"],
    [fixture("playbooks/Host_Isolation.json"), "a playbook's .json"],
    [fixture("playbooks/Host_Isolation.py"), "looks like Python"],
    [base64(gzipSync("x")), "gzip"],
    [base64({ a: 1 }), "no coa_data"],
    [base64({ coa_data: { nodes: { 1: { id: "1", type: "code" } } } }), "coa_data.nodes.1.data"],
  ])("other text is named for what it is (%#)", (text, message) =>
    expect(() => decodePayload(text, "x")).toThrow(message),
  );

  test("build takes every type, and prints only the payload", () => {
    const blocks = Object.fromEntries(
      WORKING_KINDS.map(({ name, example }) => [`${name.toLowerCase()}_1`, { type: name, ...example }]),
    );
    blocks.format_1.next = "code_1";
    const { code, stdout } = new Scratch().run(["block", "build", "-"], { input: JSON.stringify(blocks) });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^[\w+/]+=*\n$/)]);
    expect(Object.keys(opened(stdout).coa_data.nodes)).toHaveLength(WORKING_KINDS.length);
    expect(opened(stdout).coa_data.edges).toHaveLength(1);
  });

  test.each([
    ["{type: code, code: 'if x'}", "python-syntax"],
    ["{type: format, template: 'a {0}'}", "template-slot"],
    ["{type: format, template: '{0} {1}', parameters: [container:id]}", "template-slot"],
    ["{type: action, action: a, asset: b, parameters: {ip: 'artifact:cef.ip'}}", "malformed-datapath"],
    ["{type: filter, branches: [{if: 'a:action_result.data*.x == 1'}]}", "malformed-datapath"],
  ])("build refuses %s", (block, rule) => {
    expect(new Scratch().run(["block", "build", block])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(rule),
    });
  });

  test("copy lifts blocks with the edges between them, and warns of what they read outside", () => {
    const { stdout, stderr } = new Scratch("playbooks").run([
      "block",
      "copy",
      "Phishing_Triage.json",
      "block_url",
      "write summary",
    ]);
    const { nodes, edges } = opened(stdout).coa_data;
    expect([Object.keys(nodes), edges.length]).toEqual([["8", "9"], 1]);
    expect(stderr).toContain("needs a block find_links");
    expect(stderr).not.toContain("needs a block block_url");
  });
});

describe("edit", () => {
  const RENAME = "{op: rename, name: block_url, to: block_link}";
  const filesOf = (scratch: Scratch) => [scratch.read("Phishing_Triage.json"), scratch.read("Phishing_Triage.py")];

  test("writes, reseals and prints the diff; a dry run only prints", () => {
    const scratch = new Scratch("playbooks");
    const before = filesOf(scratch);
    expect(scratch.run(["edit", "Phishing_Triage.json", RENAME, "--dry-run"]).stdout).toContain(
      "renamed from `block_url`",
    );
    expect(filesOf(scratch)).toEqual(before);
    expect(scratch.json(["edit", "Phishing_Triage.py", RENAME]).result.status).toBe("written");
    expect(scratch.read("Phishing_Triage.py")).toContain("def block_link(");
    expect(scratch.json(["drift", "Phishing_Triage.json"]).first.status).toBe("clean");
  });

  test.each([
    ["{op: remove, name: nothing}", 2, 'edits.yaml:2: 1.name: There is no block "nothing"'],
    ["{op: set, name: close_case, block: {code: 'if x'}}", 2, "python-syntax"],
    ["{op: set, name: block_link, block: {asset: 'a\"b'}}", 1, "cannot be compiled"],
  ])("a list that fails at %s changes no file", (edit, code, message) => {
    const scratch = new Scratch("playbooks");
    const before = filesOf(scratch);
    scratch.write("edits.yaml", `- ${RENAME}\n- ${edit}\n`);
    expect(scratch.run(["edit", "Phishing_Triage.json", "edits.yaml"])).toMatchObject({
      code,
      stderr: expect.stringContaining(message),
    });
    expect(filesOf(scratch)).toEqual(before);
  });

  test("refuses drift, and says how to go on", () => {
    const scratch = new Scratch("playbooks");
    scratch.replace("Phishing_Triage.py", '"block url"', '"allow url"');
    expect(scratch.run(["edit", "Phishing_Triage.json", RENAME])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("drift --adopt"),
    });
  });
});

describe("spec and new", () => {
  const SPEC = "start: say\nblocks:\n  say: {type: api, calls: {comment: {comment: hello}}, next: end}\n";

  test("give back a folder of playbooks", () => {
    const scratch = new Scratch("playbooks");
    const other = new Scratch();
    expect(scratch.json(["spec", "--out", other.path("specs")]).code).toBe(0);
    other.write("specs/workflow.yaml", "jobs: {}");
    expect(new Set(Object.values(other.json(["new", "specs", "--out", "built"]).statuses))).toEqual(
      new Set(["written"]),
    );
    const { statuses } = other.json(["diff", scratch.root, "built"]);
    expect(statuses).toMatchObject({ Phishing_Triage: "layout", Url_Reputation: "layout", Finding_Response: "layout" });
  });

  test("new replaces its own output, but not what was edited since", () => {
    const scratch = new Scratch();
    scratch.write("Hello.yaml", SPEC);
    scratch.run(["new", "Hello.yaml"]);
    scratch.replace("Hello.yaml", "hello", "goodbye");
    expect(scratch.json(["new", "Hello.yaml"]).first.status).toBe("written");
    expect(scratch.read("Hello.py")).toContain("goodbye");
    scratch.run(["edit", "Hello.json", "{op: move, name: say, x: 5, y: 5}"]);
    expect(scratch.json(["new", "Hello.yaml"])).toMatchObject({ code: 1, first: { status: "refused" } });
    expect(scratch.json(["new", "Hello.yaml", "--force", "--soar", "5.2"]).code).toBe(0);
    expect(JSON.parse(scratch.read("Hello.json")).coa.schema).toBe("5.0.5");
  });

  test("spec keeps a spec that was changed", () => {
    const scratch = new Scratch("playbooks");
    scratch.write("Host_Isolation.yaml", SPEC);
    expect(scratch.json(["spec", "Host_Isolation.json", "--out", "."]).first.status).toBe("refused");
    expect(scratch.read("Host_Isolation.yaml")).toBe(SPEC);
  });

  test("a bad spec stops no other, and one saved on Windows gives the same playbook", () => {
    const scratch = new Scratch();
    scratch.write("a.yaml", SPEC.replace("api", "ap"));
    scratch.write("b.yaml", `${SPEC}description: |\n  one\n  two\n`);
    scratch.write("c.yaml", `\ufeff${scratch.read("b.yaml").replaceAll("\n", "\r\n")}`);
    expect(scratch.json(["new"])).toMatchObject({ code: 2, statuses: { a: "error", b: "written", c: "written" } });
    expect(existsSync(scratch.path("a.json"))).toBe(false);
    expect(scratch.read("c.py")).toBe(scratch.read("b.py"));
  });
});

test("a child in a repository whose id is not known gets none, and passes the check", () => {
  const scratch = new Scratch();
  scratch.write("P.yaml", "{start: k, blocks: {k: {type: playbook, playbook: team/Block, next: end}}}");
  expect(scratch.run(["new", "P.yaml"]).stdout).not.toContain("repository-mismatch");
  expect(scratch.read("P.json")).not.toContain('"playbookRepo"');
  scratch.run(["edit", "P.json", "{op: set, name: k, block: {playbook: local/Block}}"]);
  expect(scratch.read("P.json")).toContain('"playbookRepo": 2');
  scratch.run(["edit", "P.json", "{op: set, name: k, block: {playbook: team/Block}}"]);
  expect(scratch.read("P.json")).not.toContain('"playbookRepo"');
});

test("renaming a block says which tests still name it", () => {
  const scratch = new Scratch();
  scratch.write("P.yaml", "{start: ask, blocks: {ask: {type: playbook, playbook: local/Block, next: end}}}");
  scratch.run(["new", "P.yaml"]);
  scratch.write(
    "P.test.yaml",
    "playbook: P.json\ntests:\n  - {name: plain, expect: {status: success}}\n  - {name: mocked, given: {mocks: {ask: {status: failed}}}, expect: {status: success}}\n",
  );
  const { result } = scratch.json(["edit", "P.json", "{op: rename, name: ask, to: block}"]);
  expect(result.notes).toEqual([expect.stringContaining('P.test.yaml:4: the test "mocked" still names ask')]);
});
