// Installs the tracked files in each documented way, into a temporary folder, and uses the result on the sample playbooks.
// It needs the npm registry and takes minutes: npm run check-install -- [tarball] [git] [pre-commit] [github] [gitlab]
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse } from "yaml";

const scratch = mkdtempSync(join(tmpdir(), "soarctl-install-"));
const source = join(scratch, "source");
const url = pathToFileURL(source).href;
const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const yamlAt = (...path) => parse(readFileSync(join(...path), "utf8"));

// What `npm run` adds would steer the installs below. Windows spells PATH in any capitals.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|path$)/i.test(name));
const environment = {
  ...Object.fromEntries(inherited),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith(".bin"))
    .join(delimiter),
  SOARCTL_HOME: join(scratch, "home"),
  PRE_COMMIT_HOME: join(scratch, "pre-commit-home"),
  GIT_CONFIG_GLOBAL: join(scratch, "gitconfig"),
};

/** Runs a line in the system's shell, or in `shell`, and gives all that it printed. */
function run(line, cwd, { env, shell = true, fails = false } = {}) {
  const options = { cwd, shell, env: { ...environment, ...env }, encoding: "utf8" };
  const { status, stdout, stderr, error } = spawnSync(line, options);
  assert.equal(status !== 0, fails, `${line}\nended with ${status}\n${error ?? stdout + stderr}`);
  return stdout + stderr;
}

function commitAll(folder, options) {
  return run("git init --quiet --initial-branch=main && git add --all && git commit --quiet -m save", folder, options);
}

/** A team's repository as git checks it out on Windows, in a folder whose name has a space. */
function playbookRepository(name) {
  const [origin, clone] = [join(scratch, `${name}-origin`), join(scratch, `${name} playbooks`)];
  cpSync("fixtures/playbooks", origin, { recursive: true });
  commitAll(origin);
  run(`git clone --quiet --config core.autocrlf=true "${origin}" "${clone}"`, scratch);
  return clone;
}

/** Changes the Python alone, which both a check and a test must notice. */
function spoil(folder) {
  const file = join(folder, "Phishing_Triage.py");
  writeFileSync(file, readFileSync(file, "utf8").replace('severity="high"', 'severity="low"'));
}

async function installAndUse(name, what) {
  const prefix = join(scratch, `${name} prefix`);
  run(`npm install --global --prefix "${prefix}" ${what}`, scratch);
  const env = { PATH: [process.platform === "win32" ? prefix : join(prefix, "bin"), environment.PATH].join(delimiter) };
  const folder = playbookRepository(name);
  const soarctl = (words) => run(`soarctl ${words}`, folder, { env });

  assert.equal(soarctl("--version").trim(), version);
  assert.match(soarctl("check *.json"), /5 playbooks: 5 pass/);
  assert.match(soarctl("check --run"), /5 playbooks: 5 pass/);
  assert.match(soarctl("test"), /(\d+) tests: \1 passed/);
  soarctl("docs --out site");
  assert.match(readFileSync(join(folder, "site", "index.html"), "utf8"), /Phishing_Triage/);

  const client = new Client({ name: "check-install", version });
  const server = { command: "soarctl", args: ["mcp"], cwd: folder, env: { ...environment, ...env }, stderr: "ignore" };
  await client.connect(new StdioClientTransport(server));
  const answer = await client.callTool({ name: "playbook_check", arguments: {} }).finally(() => client.close());
  assert.match(JSON.stringify(answer), /pass/);
  assert.ok(!answer.isError, JSON.stringify(answer));

  // Git has no soarctl on its PATH here, and must find it all the same.
  soarctl("init");
  commitAll(folder);
  assert.match(run("git show --textconv HEAD:Phishing_Triage.json", folder), /^(?!\{).*\n[\s\S]*block_url/);
  spoil(folder);
  assert.match(commitAll(folder, { fails: true }), /\[drift\]/);
}

/** A repository with the pipeline that `init` writes, and a commit on top of `base` that spoils a playbook. */
function withPipeline(host, runPipeline) {
  const folder = playbookRepository(host);
  run(`node "${join(process.cwd(), "bin", "soarctl.js")}" init --ci ${host}`, folder);
  commitAll(folder);
  const base = run("git rev-parse HEAD", folder).trim();
  const { install, use } = runPipeline(folder, base);
  install();
  // On GitHub a clean check prints nothing, and on GitLab the tests go to a file.
  assert.match(use(false), host === "github" ? /(\d+) tests: \1 passed/ : /5 playbooks: 5 pass/);
  spoil(folder);
  run("git commit --quiet --all --no-verify -m spoil", folder);
  assert.match(use(true), /drift/);
  return folder;
}

function bash(lines, folder, env, fails = false) {
  return run(["set -eo pipefail", ...lines].join("\n"), folder, { shell: "bash", env, fails });
}

const WAYS = {
  async tarball() {
    run(`npm pack --ignore-scripts --pack-destination "${scratch}"`, ".");
    await installAndUse("tarball", `./soarctl-${version}.tgz`);
  },

  git: () => installAndUse("git", `--install-links "git+${url}"`),

  "pre-commit"() {
    const folder = playbookRepository("pre-commit");
    const hooks = ["soarctl-check", "soarctl-test"].map((id) => ({ id }));
    const rev = run("git rev-parse HEAD", source).trim();
    const config = { default_language_version: { node: "system" }, repos: [{ repo: url, rev, hooks }] };
    writeFileSync(join(folder, ".pre-commit-config.yaml"), JSON.stringify(config));
    run("git add --all && pre-commit install", folder);
    assert.match(run("pre-commit run --all-files", folder), /check SOAR.*Passed[\s\S]*test SOAR.*Passed/);
    spoil(folder);
    assert.match(commitAll(folder, { fails: true }), /check SOAR.*Failed[\s\S]*\[drift\][\s\S]*test SOAR.*Failed/);
  },

  github() {
    const summary = join(scratch, "summary.md");
    withPipeline("github", (folder, base) => {
      const runner = { RUNNER_TEMP: scratch, GITHUB_STEP_SUMMARY: summary, SOARCTL_GIT_URL: url };
      const inputs = { BASE: base, RUN: "true", PLAYBOOKS: ".", TESTS: "." };
      const { steps } = yamlAt(folder, ".github", "workflows", "playbooks.yml").jobs.check;
      const action = join(folder, steps.at(-1).uses);
      const env = { ...runner, ...inputs, GITHUB_ACTION_PATH: action };
      const step = (name, fails) =>
        bash([yamlAt(action, "action.yml").runs.steps.find((one) => one.name === name).run], folder, env, fails);
      return {
        install: () => bash([steps.find(({ run }) => run).run], folder, env) + step("Build soarctl"),
        use: (fails) =>
          step("Describe the change") + step("Check the playbooks", fails) + step("Test the playbooks", fails),
      };
    });
    assert.match(readFileSync(summary, "utf8"), /Phishing_Triage/);
  },

  gitlab() {
    const folder = withPipeline("gitlab", (folder, base) => {
      const job = yamlAt(folder, ".gitlab-ci.yml").playbooks;
      const [install, ...rest] = job.before_script.map((line) => line.replaceAll("/tmp/", `${scratch}/`));
      const env = { SOARCTL_GIT_URL: url, CI_MERGE_REQUEST_DIFF_BASE_SHA: base };
      return {
        install: () => bash([install], folder, env),
        use: (fails) => bash([...rest, ...job.script], folder, env, fails),
      };
    });
    for (const report of ["playbook-diff.html", "code-quality.json", "tests.xml"])
      assert.ok(existsSync(join(folder, report)), report);
  },
};

// The pipelines that `init` writes run on Linux.
const usual = process.platform === "linux" ? Object.keys(WAYS) : ["tarball", "git", "pre-commit"];

try {
  writeFileSync(environment.GIT_CONFIG_GLOBAL, "[user]\nname = test\nemail = test@example.com\n");
  mkdirSync(source);
  for (const file of run("git ls-files -z", ".").split("\0").filter(existsSync)) cpSync(file, join(source, file));
  commitAll(source);
  for (const way of process.argv.length > 2 ? process.argv.slice(2) : usual) {
    assert.ok(way in WAYS, `Choose among ${Object.keys(WAYS).join(", ")}.`);
    await WAYS[way]();
    console.log(`${way}: works on Node ${process.versions.node}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
