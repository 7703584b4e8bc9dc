// Files that are broken, renamed or new must not drop out of a check or a review.
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";
import { action, code, format, playbook } from "../support/graphs.ts";

const lookup = (domain: string) => action("lookup", "whois domain", "whois", { domain });
const FUNCTION = 'def defang(url=None, **kwargs):\n    return {"url": url}\n';

function repository(graph = playbook([lookup("a.example")])): Scratch {
  const scratch = new Scratch();
  scratch.add("P", graph);
  return scratch;
}

function rename(scratch: Scratch, from: string, to: string): void {
  for (const half of [".json", ".py"]) renameSync(scratch.path(from + half), scratch.path(to + half));
}

const withJson = (json: string) => (scratch: Scratch) => {
  scratch.write("Q.py", scratch.read("P.py"));
  scratch.write("Q.json", json);
};

test.each<[string, (scratch: Scratch) => void, string]>([
  ["an empty object", withJson("{}"), "holds no playbook"],
  ["a list", withJson("[]"), "holds no playbook"],
  ["no graph", withJson('{"coa": null}'), "holds no playbook"],
  ["a dangling .json", (scratch) => symlinkSync("gone", scratch.path("Q.json")), "leads to no file"],
  ["a dangling .py", (scratch) => symlinkSync("gone", scratch.path("Q.py")), "leads to no file"],
  ["a dangling archive", (scratch) => symlinkSync("gone", scratch.path("Q.tgz")), "leads to no file"],
  ["a link to itself", (scratch) => symlinkSync("Q.json", scratch.path("Q.json")), "leads to no file"],
  ["a lone function", (scratch) => scratch.write("custom_functions/defang.py", FUNCTION), "defang.json is missing"],
  [
    "a function with an empty object",
    (scratch) => {
      scratch.write("custom_functions/defang.py", FUNCTION);
      scratch.write("custom_functions/defang.json", "{}");
    },
    "holds no playbook",
  ],
])("check reports %s", (_, spoil, words) => {
  const scratch = repository();
  spoil(scratch);
  const { code, stdout, stderr } = scratch.run(["check"]);
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain(words);
});

test("other files are still left alone, and a linked folder is mentioned", () => {
  const scratch = repository();
  scratch.write("tools/defang.py", FUNCTION);
  scratch.write("tools/defang.json", "{}");
  scratch.write("custom_functions/test_defang.py", "def test_it():\n    pass\n");
  symlinkSync("gone", scratch.path("notes.txt"));
  symlinkSync("tools", scratch.path("shared"));
  expect(scratch.run(["check"])).toMatchObject({ code: 0, stderr: expect.stringContaining("Skipped shared") });
});

test("diff follows a renamed playbook, and leaves unrelated ones apart", () => {
  const scratch = repository();
  scratch.add("Old", playbook([format("greet", "Hello")]));
  scratch.commit();
  for (const file of ["P.json", "P.py", "Old.json", "Old.py"]) rmSync(scratch.path(file));
  scratch.add("moved/Q", playbook([lookup("b.example")]));
  scratch.add("New", playbook([format("part", "Goodbye")]));
  const { statuses, result } = scratch.json(["diff", "--since", "HEAD"]);
  expect(statuses).toEqual({ Q: "behaviour", New: "added", Old: "removed" });
  expect(result.playbooks.find(({ name }) => name === "Q").changes.map(({ message }) => message)).toEqual([
    "renamed from `P`",
    "parameter domain `a.example` to `b.example`",
  ]);
});

test("a rename alone is not layout-only", () => {
  const scratch = repository();
  scratch.commit();
  rename(scratch, "P", "Q");
  expect(scratch.json(["layout-only", "--since", "HEAD"]).first.reasons).toEqual(["playbook: renamed from `P`"]);
});

test("the baseline follows a renamed playbook, but not into a copy, and hides nothing new", () => {
  const faulty = (...lines: string[]) => playbook([code("sum", [], [], lines.map((line) => `    ${line}\n`).join(""))]);
  const scratch = repository(faulty("phantom.debug(first)"));
  scratch.run(["check", "--update-baseline"]);
  scratch.commit();
  scratch.add("Copy", faulty("phantom.debug(first)"));
  expect(scratch.json(["check"]).statuses).toEqual({ Copy: "fail", P: "pass" });
  for (const file of ["Copy.json", "Copy.py"]) rmSync(scratch.path(file));
  rename(scratch, "P", "Q");
  expect(scratch.json(["check", "--since", "HEAD"]).first).toMatchObject({ name: "Q", status: "pass", known: 1 });
  scratch.add("Q", faulty("phantom.debug(first)", "phantom.debug(second)"));
  expect(scratch.json(["check"]).first.findings.map(({ message }) => message)).toEqual([
    expect.stringContaining("`second`"),
  ]);
});

test("what is added is shown with its settings and code, in every format", () => {
  const scratch = repository();
  scratch.commit();
  const graph = playbook([lookup("new.example"), code("sum", [], [], "    inblock = 1\n")], undefined, {
    labels: ["phishing"],
  });
  scratch.add("Q", graph);
  scratch.replace("Q.py", "    parameters = []", "    byhand = 1\n$&");
  scratch.write("custom_functions/defang.py", FUNCTION);
  scratch.write("custom_functions/defang.json", '{"custom_function_id": "0", "description": "Makes links safe"}');
  for (const format of [[], ["--json"], ["--format", "markdown"], ["--format", "html"]]) {
    const { stdout } = scratch.run(["diff", "--since", "HEAD", ...format]);
    for (const words of ["phishing", "new.example", "inblock = 1", "byhand = 1", "def defang(", "Makes links safe"])
      expect(stdout.replace(/<\/?span[^>]*>/g, "").replaceAll("&#61;", "=")).toContain(words);
  }
});
