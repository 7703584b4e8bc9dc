import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fixture, Scratch } from "../support/cli.ts";

const json = fixture("playbooks/Phishing_Triage.json");
const python = fixture("playbooks/Phishing_Triage.py");

describe.each([
  ["a byte order mark", (text: string) => `\ufeff${text}`],
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["carriage returns alone", (text: string) => text.replaceAll("\n", "\r")],
  ["a final newline", (text: string) => `${text}\n`],
  ["reformatted JSON", (text: string) => (text === json ? JSON.stringify(JSON.parse(text)) : text)],
])("a pair saved with %s", (_name, resave) => {
  test("is clean, is left alone, and compiles and packs to the clean file's bytes", () => {
    const scratch = new Scratch();
    const name = "Prüfung: [v2] 日本";
    for (const [folder, change] of [
      ["odd", resave],
      ["clean", (text: string) => text],
    ] as const) {
      scratch.write(`${folder}/${name}.json`, change(json));
      scratch.write(`${folder}/${name}.py`, change(python));
    }
    // Its child is not in the folder.
    expect(scratch.json(["check", "odd"]).first).toMatchObject({
      name,
      status: "pass",
      findings: [{ rule: "missing-callee" }],
    });
    expect(scratch.json(["compile", "odd"]).first.status).toBe("unchanged");
    scratch.run(["compile", "odd", "--out", "out"]);
    expect([scratch.read(`out/${name}.json`), scratch.read(`out/${name}.py`)]).toEqual([json, python]);
    scratch.run(["pack", "clean", "--out", "both.tgz"]);
    expect(scratch.json(["pack", "odd", "--out", "both.tgz"]).first.status).toBe("unchanged");
  });
});

const conflicted = (text: string) => text.replace("\n", "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n");

test.each([
  ["bad.json", json.slice(0, 900), /bad\.json: the JSON is cut short/],
  ["bad.json", "", /bad\.json: the file is empty/],
  ["bad.json", conflicted(json), /bad\.json:2: holds git conflict markers/],
  ["bad.json", json.replace('"blockly": false,', '"blockly": false'), /bad\.json:3: is not valid JSON/],
  ["bad.json", Buffer.from(`\ufeff${json}`, "utf16le"), /bad\.json: is not UTF-8/],
  [
    "bad.json",
    json.replace('"<xml></xml>"', "[".repeat(5000) + "]".repeat(5000)),
    /nests deeper than the limit of 100/,
  ],
  [
    "bad.json",
    json.replace('"functionName": "block_url"', '"functionName": 7'),
    /bad\.json:\d+: coa.data.nodes.8.data.functionName: expected text/,
  ],
  ["bad.py", "", /bad\.py: the file is empty/],
  ["bad.py", conflicted(python), /bad\.py:2: holds git conflict markers/],
])("unreadable input %#: exits 2, names %s and the cause, and checks the rest", (file, content, message) => {
  const scratch = new Scratch();
  for (const stem of ["bad", "good"]) {
    scratch.write(`${stem}.json`, json);
    scratch.write(`${stem}.py`, python);
  }
  scratch.write(file, content);
  const { code, statuses, first } = scratch.json(["check"]);
  expect([code, statuses]).toEqual([2, { bad: "error", good: "pass" }]);
  expect(first.message).toMatch(message);
});

test("tells playbooks from classic ones, custom functions and unrelated files", () => {
  const scratch = new Scratch("classic");
  scratch.write("functions/defang_url.json", fixture("playbooks/custom_functions/defang_url.json"));
  scratch.write("functions/defang_url.py", fixture("playbooks/custom_functions/defang_url.py"));
  scratch.write("tsconfig.json", "{ // comments\n}");
  scratch.write("tool.py", "print(1)");
  scratch.write("node_modules/x/a.json", json);
  scratch.write("lost.py", python);
  const { code, statuses } = scratch.json(["drift"]);
  expect([code, statuses]).toEqual([1, { Close_Duplicates: "classic", lost: "drift" }]);
});

test("finding no playbook is an error, not a pass", () => {
  const scratch = new Scratch();
  scratch.write("package.json", "{}");
  expect(scratch.run(["check"])).toMatchObject({ code: 2, stderr: expect.stringContaining("No playbook found") });
  expect(scratch.run(["check", "package.json"]).stderr).toContain("package.json is not a playbook");
  expect(scratch.json(["check", "gone.json"])).toMatchObject({
    code: 2,
    first: { message: expect.stringContaining("gone.json: no such file") },
  });
});

test("both halves name one playbook, and a loop of links ends", () => {
  const scratch = new Scratch("playbooks");
  symlinkSync(scratch.root, scratch.path("loop"), "junction");
  expect(scratch.json(["drift", "Host_Isolation.py", "./Host_Isolation.json", "."]).result.playbooks).toHaveLength(5);
});

test("reads a graph from standard input", () => {
  const scratch = new Scratch();
  expect(scratch.json(["check", "-"], { input: json }).first.status).toBe("pass");
  scratch.run(["compile", "-", "--out", "."], { input: json });
  expect(scratch.read("playbook.py")).toBe(python);
});

test("reads a revision, a folder of one and the index; an existing path wins", () => {
  const scratch = new Scratch();
  scratch.write("sub/a b.json", json);
  scratch.write("sub/a b.py", python);
  scratch.commit();
  scratch.replace("sub/a b.py", "proxy_prod", "proxy_test");
  scratch.git("add", ".");
  for (const reference of ["HEAD:sub/a b.py", "HEAD:sub", "main:", "HEAD:./sub/"]) {
    expect(scratch.json(["drift", reference]).first, reference).toMatchObject({
      status: "clean",
      path: expect.stringMatching(/:sub\/a b.json$/),
    });
  }
  expect(scratch.json(["drift", ":sub"]).first.status).toBe("drift");
  expect(scratch.json(["drift", "nope:sub"])).toMatchObject({
    code: 2,
    first: { message: expect.stringContaining("nope:sub") },
  });
  mkdirSync(scratch.path("HEAD:sub"));
  expect(scratch.run(["drift", "HEAD:sub"]).stderr).toContain("No playbook found");
});
