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
