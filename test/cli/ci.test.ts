// The shell steps of action.yml and of the GitLab example, run as their runners would, with a stand-in for `gh`.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { fixture, ROOT, Scratch } from "../support/cli.ts";
import { addProgram, hasProgram, shellEnvironment } from "../support/shell.ts";

const yamlAt = (path: string) => parse(readFileSync(join(ROOT, path), "utf8"));

/** Answers a listing from comments.json, through the step's own filter, and records every other call. */
const GH = `if [ "$2" = --paginate ]; then exec jq --raw-output "$5" "$HOME/comments.json"; fi
echo "$*" >> "$HOME/calls"`;

function pullRequest(comments: object[] = []) {
  const [repository, home] = [new Scratch(), new Scratch()];
  cpSync(join(ROOT, "fixtures", "playbooks"), repository.path("my playbooks"), { recursive: true });
  repository.commit();
  const base = repository.git("rev-parse", "HEAD").trim();
  addProgram(home, "gh", GH);
  home.write("comments.json", JSON.stringify(comments));
  home.write("calls", "");

  function bash(script: string, variables: object) {
    const env = { ...shellEnvironment(home), ...variables };
    return spawnSync("bash", ["-eo", "pipefail", "-c", script], {
      cwd: repository.root,
      env,
      encoding: "utf8",
    });
  }
  function step(name: string, overrides: object = {}) {
    const context = {
      "inputs.path": "my playbooks",
      "inputs.tests": ".",
      "inputs.run": "true",
      "github.event.pull_request.base.sha": base,
      "github.event.pull_request.number": "7",
      ...overrides,
    };
    const fill = (text: any) =>
      text.replace(/\$\{\{ (.*) \}\}/, (_: string, key: keyof typeof context) => context[key]);
    const { run, env } = yamlAt("action.yml").runs.steps.find((step: any) => step.name === name);
    const runner = {
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_REPOSITORY: "team/playbooks",
      GITHUB_STEP_SUMMARY: home.path("summary.md"),
      RUNNER_TEMP: home.root,
    };
    const own = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(value)]));
    return bash(run, { ...runner, ...own });
  }
  function commit(fixtureStem: string, stem: string) {
    for (const half of [".json", ".py"]) repository.write(stem + half, fixture(fixtureStem + half));
    repository.commit();
  }
  function describeAndPost() {
    for (const name of ["Describe the change", "Post the change"]) expect(step(name)).toMatchObject({ status: 0 });
    return { calls: home.read("calls"), comment: home.read("soarctl-comment.md") };
  }
  return { repository, home, base, bash, step, commit, describeAndPost };
}

describe.runIf(hasProgram("jq"))("the GitHub Action", () => {
  test("posts the diff, and puts it in the job summary", () => {
    const { home, commit, describeAndPost } = pullRequest([
      { id: 1, user: { type: "User" }, body: "<!-- soarctl diff -->" },
    ]);
    commit("edited/Phishing_Triage", "my playbooks/Phishing_Triage");
    const { calls, comment } = describeAndPost();
    expect(calls).toMatch(/^api --silent repos\/team\/playbooks\/issues\/7\/comments --field body=@\S+\n$/);
    expect(comment).toContain("proxy_emea");
    expect(comment).toMatch(/different in \d+ scenarios/);
    expect(comment).toContain("`my playbooks/Phishing_Triage.json`: behaviour");
    expect(home.read("summary.md")).toContain("proxy_emea");
  });

  test("with no change it starts no comment, but corrects its earlier one", () => {
    expect(pullRequest().describeAndPost().calls).toBe("");
    const earlier = { id: 5, user: { type: "Bot" }, body: "<!-- soarctl diff -->\nolder" };
    expect(pullRequest([earlier]).describeAndPost().calls).toContain("PATCH repos/team/playbooks/issues/comments/5");
  });

  test("links to a diff that is too long for a comment", () => {
    const { home, step } = pullRequest();
    home.write("soarctl-diff.md", `## 900 playbooks\n${"### a playbook\n".repeat(5000)}`);
    expect(step("Post the change").status).toBe(0);
    expect(home.read("soarctl-comment.md")).toMatch(/^<!--.*\n## 900 playbooks\n.*job summary.*\n$/);
  });

  test("annotates findings with paths from the repository's root, and fails", () => {
    const { commit, step } = pullRequest();
    expect(step("Check the playbooks").status).toBe(0);
    commit("faulty/dangling-edge", "my playbooks/Broken");
    expect(step("Check the playbooks")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=my playbooks\/Broken\.json,line=\d+,title=dangling-edge::/m),
    });
  });

  test("annotates a test that fails, and passes where there are no tests", () => {
    const { repository, step } = pullRequest();
    repository.replace("my playbooks/Phishing_Triage.py", 'severity="high"', 'severity="low"');
    expect(step("Test the playbooks")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=my playbooks\/Phishing_Triage\.test\.yaml,line=\d+,/m),
    });
    repository.git("rm", "*.test.yaml");
    expect(step("Test the playbooks")).toMatchObject({ status: 0, stdout: "" });
  });

  test("names the remedy for a shallow checkout", () => {
    const { status, stdout } = pullRequest().step("Describe the change", {
      "github.event.pull_request.base.sha": "1".repeat(40),
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining("fetch-depth: 0")]);
  });
});

test.runIf(hasProgram("bash"))(
  "the GitLab example fails on a finding, still leaves its reports, and passes after init",
  () => {
    const { repository, base, bash, commit } = pullRequest();
    commit("faulty/dangling-edge", "my playbooks/Broken");
    const { script, artifacts } = yamlAt("examples/gitlab-ci.yml").playbooks;
    const afterInstalling = script.join("\n");
    expect(bash(afterInstalling, { CI_MERGE_REQUEST_DIFF_BASE_SHA: base }).status).toBe(1);
    expect(repository.read(artifacts.paths[0])).toContain("Broken");
    expect(JSON.parse(repository.read(artifacts.reports.codequality))).toContainEqual(
      expect.objectContaining({ check_name: "dangling-edge" }),
    );
    repository.run(["init", "--ci", "gitlab"]);
    expect(bash(afterInstalling, {}).status).toBe(0);
    expect(repository.read(artifacts.reports.junit)).toContain("<testcase");
  },
);
