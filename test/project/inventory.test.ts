import { expect, test } from "vitest";
import { mentionsIn } from "../../src/analysis/mentions.ts";
import { Scratch } from "../support/cli.ts";
import { child, code, playbook } from "../support/graphs.ts";
import { childPlaybook, repository } from "../support/repository.ts";

const users = (items: any[]) => Object.fromEntries(items.map(({ name, used_by }) => [name, used_by]));

test("lists what graphs, custom code and classic playbooks use, and what is unused, missing or computed", () => {
  const scratch = repository();
  const { code, result } = scratch.json(["inventory"]);
  expect(code).toBe(0);
  expect(users(result.assets)).toEqual({ pager: ["Parent.json"], smtp: ["Old.json", "Parent.json"] });
  expect(users(result.apps).SMTP).toEqual(["Old.json"]);
  expect(users(result.actions)).toEqual({ "send email": ["Old.json", "Parent.json"] });
  expect(users(result.lists)).toEqual({ blocked: ["Parent.json"] });
  expect(users(result.labels)).toEqual({ events: ["Old.json"], phishing: ["Parent.json"] });
  expect(users(result.functions)).toEqual({ tidy: ["Parent.json"] });
  expect(result.playbooks).toEqual([
    { name: "Child", path: "Child.json", used_by: ["Old.json", "Parent.json"] },
    { name: "Gone", missing: true, used_by: ["Parent.json"] },
    { name: "Old", path: "Old.json", used_by: [] },
    { name: "Parent", path: "Parent.json", used_by: ["Top.json"] },
    { name: "Spare", path: "Spare.json", unused: true, used_by: [] },
    { name: "Top", path: "Top.json", used_by: [] },
    { name: "vendor/Child", used_by: ["Top.json"] },
  ]);
  expect(result.computed).toMatchObject([{ kind: "lists", path: "Parent.py", code: 'container["name"]' }]);
  expect(scratch.run(["inventory", "--name", "tidy"]).stdout).toContain("used by Parent.json\n    reaches Top.json");
});

test("a repository is known by the prefix that its calls use, unless the config says otherwise", () => {
  const scratch = new Scratch();
  scratch.add("Child", childPlaybook());
  scratch.add("Parent", playbook([child("score", "Child", {}, { playbookRepoName: "soc" })]));
  expect(users(scratch.json(["inventory"]).result.playbooks).Child).toEqual(["Parent.json"]);
  scratch.write(".soarctl-check.yaml", "repositories: { soc: null }");
  scratch.write("Parent2.json", '{"coa": {');
  const { code, result } = scratch.json(["inventory"]);
  expect(users(result.playbooks)).toMatchObject({ Child: [], "soc/Child": ["Parent.json"] });
  expect([code, result.errors.length]).toEqual([2, 1]);
});

test.each([
  ['phantom.act(\r\n  "scan", # )\r\n  [], ["a"])\r\n', ["a"]],
  ['def f():\n    x = "a"\ndef g(x):\n    phantom.act("scan", assets=[x])', [undefined]],
  ['X = "a"\ndef g():\n    phantom.act("scan", assets=[X if late else "b"])', ["a", "b"]],
  ['    mine = []\n    mine.append("a")\n    run(assets=mine)', ["a"]],
  ["x = '''\nphantom.act('scan', assets=['a'])\n'''", []],
  ['def f():\n    broken(\ndef g():\n    phantom.act("scan", assets=["a"])', ["a"]],
  ['x = "a"\nif late: x = "b"\nelse: y = 1; x = "c"\nphantom.act("scan", assets=[x])', ["a", "b", "c"]],
  ['x = ["a"]\nx += ["b"]\nx.extend(["c"])\nx = x + ["d"]\nphantom.act("scan", assets=x)', ["a", "b", "c", "d"]],
  ['x, y = "a", "b"\nz: str = "c"\ntry: phantom.act("scan", [], [y, z])\nexcept: pass', ["b", "c"]],
  ['X = ["a"]\ndef f():\n    X.append("b")\ndef g():\n    phantom.act("scan", assets=X)', ["a", "b"]],
  ['x = "a"\ndef g(x):\n    phantom.act("scan", assets=[x])', [undefined]],
  ['from phantom.rules import act as run\nrun("scan", [], ["a"])', ["a"]],
  ['import phantom.rules\nphantom.rules.act("scan", [], ["a"])', ["a"]],
  ['x = x\nphantom.act("scan", assets=x)', [undefined]],
])("the assets of %j", (python, names) => {
  expect(mentionsIn([python], ["assets"]).map(({ name }) => name)).toEqual(names);
});

test("query finds the users in custom code, and the blocks that were taken over", () => {
  const scratch = repository();
  const customCode = 'def own(container=None):\n    phantom.playbook("local/Child")';
  scratch.add("Taken", playbook([code("own", [], [], "", { customCode })]));
  const found = (where: string) =>
    scratch.json(["query", "--where", where]).result.matches.map(({ playbook, block }) => `${playbook} ${block}`);
  expect(found("assets.includes('smtp')")).toEqual(["Old send_1", "Parent mail", "Parent tell"]);
  expect(found("takenOver && child == 'Child'")).toEqual(["Taken own"]);
});
