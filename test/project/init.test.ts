import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ownNames } from "../../src/project/init/own-names.ts";
import { GITLAB_PIPELINE, githubWorkflow } from "../../src/project/init/pipelines.ts";
import { Repo } from "../review/repository.ts";
import { fixture, Scratch } from "../support/cli.ts";

const build = (repo: Repo, name: string, block: object, settings = {}) =>
  repo.run([
    "new",
    "--spec",
    JSON.stringify({ ...settings, start: "a", blocks: { a: { ...block, next: "end" } } }),
    "--name",
    name,
    "--force",
  ]);
const child = (repo: Repo, input: string) =>
  build(repo, "Child", { type: "format", template: "x" }, { inputs: { [input]: {} } });

function family() {
  const repo = new Repo();
  child(repo, "url");
  build(repo, "Parent", { type: "playbook", playbook: "soc/Child", inputs: { url: "x" } });
  repo.commit();
  return repo;
}

test("after init an old repository commits and passes, and only new faults count", () => {
  const repo = family();
  const addFault = (stem: string) => {
    for (const half of [".json", ".py"]) repo.write(stem + half, fixture(`faulty/dangling-edge${half}`));
  };
  addFault("Old");
  build(repo, "Leaky", { type: "code", code: 'password = "Xq7vLp29sKd4"\n' });
  repo.write("Cut [short].json", fixture("faulty/dangling-edge.json").slice(0, 900));
  repo.write("Cut [short].py", fixture("faulty/dangling-edge.py"));
  repo.commit();
  expect(repo.run(["check"]).code).toBe(2);

  expect(repo.run(["init", "--dry-run"]).stdout).toContain("will write .soarctl-check.yaml");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.run(["init"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("1 unreadable file"),
    stdout: expect.stringMatching(/Revoke.*Leaky.json/),
  });
  expect(parse(repo.read(".soarctl-check.yaml")).repositories).toEqual({ soc: "." });
  repo.git("add", "--all");
  expect(repo.attempt("commit", "-m", "Set soarctl up").code).toBe(0);
  expect(repo.run(["check"]).code).toBe(0);

  addFault("New");
  repo.run(["git-setup", "--strict"]);
  const hook = repo.read(".git/hooks/pre-commit");
  expect(repo.json(["init"]).result.steps.map(({ status }) => status)).toEqual(["kept", "kept", "kept", "kept"]);
  expect([repo.run(["check"]).code, repo.read(".git/hooks/pre-commit")]).toEqual([1, hook]);
});

test("a pipeline that is there stays, and ours goes beside it", () => {
  const repo = new Repo();
  repo.write(".gitlab-ci.yml", "other: {script: [make]}\n");
  expect(repo.run(["init"]).stdout).toContain("Add `include: .gitlab/soarctl.yml`");
  expect(repo.read(".gitlab-ci.yml")).toBe("other: {script: [make]}\n");
  expect([repo.read(".gitlab/soarctl.yml"), existsSync(repo.path(".github"))]).toEqual([GITLAB_PIPELINE, false]);
});

test("it needs a git repository, but no playbook", () => {
  const empty = new Scratch();
  expect(empty.run(["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("git init") });
  empty.git("init", "--quiet", "--initial-branch=trunk");
  expect(empty.run(["init"]).code).toBe(0);
  expect(parse(empty.read(".github/workflows/playbooks.yml")).on.push.branches).toEqual(["trunk"]);
});

test.each([
  ["local/a community/b", ["local"]],
  ["soc/a local/b vendor/x vendor/y vendor/a", ["soc", "local"]],
  ["old/a old/b folder/a", ["folder"]],
  ["local/x", []],
  ["", ["local"]],
])("the calls %j show the names %j", (calls, names) => {
  const parsed = (calls.match(/\S+/g) ?? []).map((call) => call.split("/"));
  const split = parsed.map(([repository, name]) => ({ kind: "playbook" as const, repository, name }));
  expect(ownNames(split, new Set(["a", "b"]), ["folder"])).toEqual(names);
});

test("the hook stops a commit that takes from a caller its child, or an input", () => {
  const repo = family();
  repo.run(["init"]);
  const refusal = (rule: string) => ({ code: 1, output: expect.stringMatching(new RegExp(`Parent.json.*${rule}`)) });
  repo.git("mv", "Child.json", "Kid.json");
  repo.git("mv", "Child.py", "Kid.py");
  expect(repo.attempt("commit", "-m", "Rename")).toMatchObject(refusal("missing-callee"));
  expect(repo.run(["hook", "check", "Kid.json"]).code).toBe(1);
  repo.git("reset", "--hard");
  repo.git("rm", "--cached", "Child.json", "Child.py");
  expect(repo.attempt("commit", "-m", "Remove, but leave on disk")).toMatchObject(refusal("missing-callee"));
  repo.git("reset", "--hard");
  child(repo, "link");
  expect(repo.attempt("commit", "-am", "Rename the input")).toMatchObject(refusal("unknown-input"));
});

test("the examples are what init writes", async () => {
  await expect(githubWorkflow("main")).toMatchFileSnapshot("../../examples/github-workflow.yml");
  await expect(GITLAB_PIPELINE).toMatchFileSnapshot("../../examples/gitlab-ci.yml");
});

test("a repository that holds only exports commits and passes after init", () => {
  const [source, repo] = [new Scratch("faulty"), new Scratch()];
  expect(source.run(["pack", "dangling-edge.json", "--out", repo.path("Old.tgz")]).code).toBe(0);
  repo.commit();
  expect(repo.run(["check"]).code).toBe(1);
  expect(repo.run(["init"]).code).toBe(0);
  repo.git("add", "--all");
  repo.git("commit", "--message", "Set soarctl up");
  expect(repo.run(["check"])).toMatchObject({ code: 0, stdout: expect.stringContaining("in the baseline") });
});
