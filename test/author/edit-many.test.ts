import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";
import { action, playbook } from "../support/graphs.ts";

const lookup = (name: string, asset: string) =>
  action(name, "lookup ip", asset, { ip: "192.0.2.1" }, { required: ["ip"] });
const editing = (edits: string) => ["edit", ".", edits, "--where", "assets.includes('old')"];
const TO_NEW = editing("{op: set, block: {asset: new}}");

function repository() {
  const scratch = new Scratch();
  scratch.add("A", playbook([lookup("one", "old"), lookup("two", "old"), lookup("three", "new")]));
  scratch.add("B", playbook([lookup("one", "old")]));
  scratch.add("C", playbook([lookup("one", "other")]));
  return { scratch, contents: () => ["A", "B", "C"].map((name) => scratch.read(`${name}.py`)) };
}

test("an edit that names no block is made for each match, and a dry run writes nothing", () => {
  const { scratch, contents } = repository();
  const before = contents();
  expect([scratch.json([...TO_NEW, "--dry-run"]).statuses, contents()]).toEqual([
    { A: "dry-run", B: "dry-run" },
    before,
  ]);
  expect(scratch.json(TO_NEW).statuses).toEqual({ A: "written", B: "written" });
  expect(contents()).toEqual(before.map((python) => python.replaceAll('["old"]', '["new"]')));
  expect(scratch.run(TO_NEW)).toMatchObject({ code: 0, stdout: "No block matches.\n" });
});

test("one playbook that is refused, mistaken or unreadable stops them all", () => {
  const { scratch, contents } = repository();
  const [a] = contents();
  const mistaken = scratch.json(editing("[{op: set, block: {note: x}},\n {op: remove, name: two}]"));
  expect([mistaken.code, mistaken.statuses]).toEqual([2, { A: "not-written", B: "error" }]);
  expect(mistaken.result.playbooks[1].message).toContain('edits:2: 1.name: There is no block "two"');
  scratch.replace("B.py", "192.0.2.1", "192.0.2.2");
  expect(scratch.json(TO_NEW)).toMatchObject({ code: 1, statuses: { A: "not-written", B: "refused" } });
  scratch.write("B.json", '{"coa": ');
  expect([scratch.run(TO_NEW).code, contents()[0]]).toEqual([2, a]);
});
