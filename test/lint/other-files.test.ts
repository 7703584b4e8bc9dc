// What a folder holds besides modern playbooks: classic ones, custom functions and exports.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { functionFiles, note } from "../../fixtures/rules/case.ts";
import { ROOT, Scratch } from "../support/cli.ts";
import { playbook } from "../support/graphs.ts";

const classic = (extension: string) =>
  readFileSync(join(ROOT, `fixtures/classic/Close_Duplicates.${extension}`), "utf8");

function withClassic(lines: string[], json = classic("json")): Scratch {
  const scratch = new Scratch();
  const block = `def tidy(action=None, success=None, container=None, **kwargs):\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
  scratch.write("Old.json", json);
  scratch.write("Old.py", classic("py").replace("def on_finish", `${block}def on_finish`));
  return scratch;
}

test("a classic playbook's Python is checked, and each finding names its block and line", () => {
  const scratch = withClassic([
    "import telnetlib",
    'phantom.playbook("local/Gone", container=contianer)',
    'password = "w1nter-Gate!"',
  ]);
  const { code, result } = scratch.json(["check"]);
  expect([code, result.playbooks[0].status]).toEqual([1, "fail"]);
  expect(result.playbooks[0].findings.map(({ rule, block, line }) => `${line} ${block} ${rule}`).sort()).toEqual([
    "13 tidy python-3-13",
    "14 tidy missing-callee",
    "14 tidy undefined-name",
    "15 tidy secret",
  ]);
  expect(scratch.run(["check"]).stdout).toContain("convert it to a modern playbook");
  scratch.run(["check", "--update-baseline"]);
  expect(scratch.json(["check"])).toMatchObject({ code: 0, result: { playbooks: [{ status: "classic", known: 4 }] } });
});

test("Python 2 is one warning, which fails only a strict check", () => {
  const scratch = withClassic(
    ['print "old"'],
    classic("json").replace('"python_version": "3"', '"python_version": "2.7"'),
  );
  expect(scratch.json(["check"]).result.playbooks).toMatchObject([
    { status: "classic", findings: [{ rule: "python-3-13" }] },
  ]);
  expect(scratch.run(["check", "--strict"]).code).toBe(1);
});

test("a classic playbook's notes can waive a rule", () => {
  const json = classic("json").replace('"notes": ""', '"notes": "soarctl-ignore undefined-name: it is never reached"');
  expect(withClassic(["nothing()"], json).run(["check"]).code).toBe(0);
});

test("an app's example values in a classic drawing are no secrets", () => {
  const withValue = (key: string) =>
    classic("json").replace('"title"', `"${key}": ["Bearer qWErtyuioPAsdfghjkLZxcvb"], "title"`);
  expect(["example_values", "values"].map((key) => withClassic(["pass"], withValue(key)).run(["check"]).code)).toEqual([
    0, 1,
  ]);
});

test("custom functions are counted, and not as playbooks", () => {
  const scratch = new Scratch();
  for (const [name, body] of Object.entries({ sound: "return {}", broken: "return nothing" }))
    for (const [file, text] of Object.entries(functionFiles(name, [], [], `def ${name}(**kwargs):\n    ${body}\n`)))
      scratch.write(`${name}/${file}`, text);
  scratch.add("Notes", playbook([note("container:name")]));
  expect(scratch.run(["check", "sound"]).stdout).toBe("1 custom function: 1 pass\n");
  expect(scratch.run(["check"]).stdout).toContain("1 playbook: 1 pass; 2 custom functions: 1 fail, 1 pass");
});

test("an archive beside its sources adds only the findings that they lack", () => {
  const scratch = new Scratch();
  const files = () =>
    scratch.json(["check"]).result.playbooks.flatMap(({ findings }) => findings.map(({ file }) => file));
  scratch.add("Notes", playbook([note("gone:formatted_data")]));
  expect(scratch.run(["pack", "Notes.json"]).code).toBe(0);
  expect(files()).toEqual(["Notes.json"]);
  scratch.add("Notes", playbook([note("container:name")]));
  expect(files()).toEqual(["Notes.tgz/Notes.json"]);
});
