import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { add, moveAll, named } from "../diff/versions.ts";
import { fixture } from "../support/cli.ts";
import { format } from "../support/graphs.ts";
import { asset, Repo, template } from "./repository.ts";

const [JSON_FILE, PYTHON] = [`${Repo.stem}.json`, `${Repo.stem}.py`];

function setUp(...options: string[]) {
  const repo = new Repo();
  expect(repo.run(["git-setup", ...options]).code).toBe(0);
  return repo;
}

/** Nothing is left to commit, and a compile has nothing to change, not even the seal. */
function expectFinished(repo: Repo, ...code: string[]) {
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.json(["compile"]).first.status).toBe("unchanged");
  for (const text of code) expect(repo.read(PYTHON)).toContain(text);
}

describe("merging and rebasing", () => {
  test.each(["merge", "rebase"])("git %s joins changes to different blocks with no other command", (command) => {
    const repo = setUp();
    repo.diverge(
      () => repo.save((graph) => [asset("fw_prod")(graph), add(graph, format("ours_note", "a"), "tally")]),
      () =>
        repo.save((graph) => [
          template("Stopped {0}")(graph),
          moveAll(graph),
          add(graph, format("their_note", "b"), "close_case"),
        ]),
    );
    expect(repo.attempt(command, "other").code).toBe(0);
    expectFinished(repo, "fw_prod", "Stopped {0}", "def ours_note", "def their_note");
    expect(named(JSON.parse(repo.read(JSON_FILE)), "lookup").x).toBe(500);
  });

  test("moves on one side leave the other's Python and seal in place", () => {
    const repo = setUp();
    repo.diverge(
      () => [repo.save(moveAll), repo.replace(JSON_FILE, /"hash": "\w+"/, '"hash": "stale"')],
      () => repo.save(asset("fw_prod")),
    );
    expect(repo.attempt("merge", "other").code).toBe(0);
    expectFinished(repo, "fw_prod");
  });

  test.each(["merge", "rebase", "cherry-pick"])(
    "a conflict in git %s leaves a pair that loads, and --resolve settles it",
    (command) => {
      const repo = setUp();
      repo.diverge(
        () => repo.save(asset("fw_main")),
        () => repo.save((graph) => [asset("fw_other")(graph), template("Stopped {0}")(graph)]),
      );
      const stopped = repo.attempt(command, "other");
      expect(stopped).toMatchObject({ code: 1, output: expect.stringContaining("action `block_ip`: asset") });
      expect(repo.run(["show", JSON_FILE]).code).toBe(0);
      expect(repo.json(["merge", "--resolve"])).toMatchObject({
        code: 1,
        first: { conflicts: [{ id: "block_ip.asset" }] },
      });
      expect(
        repo.run([
          "merge",
          "--resolve",
          "--take",
          `block_ip.${command === "merge" ? "connectorConfigs" : "asset"}=theirs`,
        ]).code,
      ).toBe(0);
      expect(repo.attempt(command, "--continue").code).toBe(0);
      // In a rebase, git calls the commit that it replays theirs.
      expectFinished(repo, command === "rebase" ? "fw_main" : "fw_other", "Stopped {0}");
    },
  );

  test("--resolve needs no drivers, finds the half that git merged, and spares a resolution made by hand", () => {
    const repo = new Repo();
    repo.diverge(
      () => repo.save(moveAll),
      () => repo.save(asset("fw_prod")),
    );
    expect(repo.attempt("merge", "other").code).toBe(1);
    repo.replace(JSON_FILE, "<<<<<<< HEAD", "");
    expect(repo.json(["merge", "--resolve"]).first.message).toContain("was edited after git stopped");
    expect(repo.json(["merge", "--resolve", "--force"]).first.status).toBe("merged");
    repo.git("commit", "--no-edit");
    expectFinished(repo, "fw_prod");
  });

  const adding = (name: string, text: string) => (graph) => add(graph, format(name, text), "tally");
  const edits = (repo: Repo, ...list: object[]) =>
    expect(repo.run(["edit", JSON_FILE, JSON.stringify(list)]).code).toBe(0);
  test.each<[string, string, (repo: Repo) => void, (repo: Repo) => void, string[]]>([
    [
      "merge",
      "blocks added under one name",
      (repo) => repo.save(adding("note", "mine")),
      (repo) => repo.save(adding("note", "yours")),
      ["mine", "yours", "def note_2("],
    ],
    [
      "rebase",
      "blocks added after one block",
      (repo) => repo.save(adding("mine", "a")),
      (repo) => repo.save(adding("yours", "b")),
      ["def mine(", "def yours("],
    ],
    [
      "cherry-pick",
      "a renamed block and a new reader of it",
      (repo) => edits(repo, { op: "rename", name: "lookup", to: "find" }),
      (repo) => repo.save((graph) => add(graph, format("note", "{0}", ["lookup:action_result.message"]), "tally")),
      ["find:action_result.message"],
    ],
  ])("git %s finishes by itself with %s", (command, _, ours, theirs, code) => {
    const repo = setUp();
    repo.diverge(
      () => ours(repo),
      () => theirs(repo),
    );
    expect(repo.attempt(command, "other").code).toBe(0);
    expectFinished(repo, ...code);
  });

  test.each(["merge", "rebase"])("a hand edit survives git %s, and its drift is reported", (command) => {
    const repo = setUp();
    repo.diverge(
      () => repo.save(asset("fw_prod")),
      () => repo.replace(PYTHON, 'status="closed"', 'status="resolved"'),
    );
    expect(repo.attempt(command, "other")).toMatchObject({ code: 0, output: expect.stringContaining("drift") });
    expect(repo.read(PYTHON)).toMatch(/fw_prod.*status="resolved"/s);
  });
});

describe("other files", () => {
  test("diff and merge as they did without the drivers", () => {
    const results = [new Repo(), setUp()].map((repo) => {
      const write = (first: string, last: string) => () => {
        repo.write("tool.py", `a = ${first}\n\n\n\n\nb = ${last}\n`);
        repo.write("settings.json", `{"coa": "\u00e9${first}${last}"}\r\n`);
      };
      write("1", "1")();
      repo.commit();
      repo.diverge(write("2", "1"), write("1", "2"));
      const diff = repo.git("diff", "main", "other");
      return [
        diff,
        repo.attempt("merge", "other").code,
        repo.read("tool.py"),
        repo.read("settings.json"),
        repo.git("status", "--porcelain"),
      ];
    });
    expect(results[1]).toEqual(results[0]);
    expect(results[1][2]).toBe("a = 2\n\n\n\n\nb = 2\n");
  });

  test("keep a driver that they already had", () => {
    const repo = new Repo();
    repo.write(".gitattributes", "*lock.json merge=npm -diff\n");
    repo.write("my [dev] lock.json", "{}");
    repo.commit();
    repo.run(["git-setup"]);
    expect(repo.git("check-attr", "merge", "diff", "--", "my [dev] lock.json")).toMatch(/merge: npm\n.*diff: unset/);
  });
});

test("git diff shows a playbook's changes without its noise", () => {
  const repo = setUp();
  repo.save((graph) => [asset("fw_prod")(graph), moveAll(graph)]);
  expect(repo.git("diff", "--", JSON_FILE).match(/^[-+](?![-+]).*/gm)).toEqual([
    "-action `block_ip`: asset `fw_test`",
    "+action `block_ip`: asset `fw_prod`",
  ]);
});

describe("hooks", () => {
  test("a commit titled layout: is held to its word, also when only retitled", () => {
    const repo = setUp();
    repo.save(moveAll);
    expect(repo.attempt("commit", "-am", "layout: tidy").code).toBe(0);
    repo.save(asset("fw_prod"));
    expect(repo.attempt("commit", "-am", "Layout: tidy")).toMatchObject({
      code: 1,
      output: expect.stringContaining("`fw_test` to `fw_prod`"),
    });
    expect(repo.attempt("commit", "-am", "Use the real firewall").code).toBe(0);
    expect(repo.attempt("commit", "--amend", "-m", "layout: tidy").code).toBe(1);
  });

  test("check judges the staged pair, though only one half is staged", () => {
    const repo = setUp();
    repo.save(asset("fw_prod"));
    repo.git("add", PYTHON);
    expect(repo.attempt("commit", "-m", "Half")).toMatchObject({ code: 1, output: expect.stringContaining("[drift]") });
    expect(repo.attempt("commit", "-am", "Whole").code).toBe(0);
    repo.write("package.json", "{}");
    repo.git("add", "package.json");
    expect(repo.attempt("commit", "-m", "No playbook").code).toBe(0);
    repo.git("rm", PYTHON);
    expect(repo.attempt("commit", "-m", "Half gone").output).toContain("[missing-half]");
  });

  test("the strict hook comes only on request", () => {
    const repo = setUp("--strict");
    repo.save(asset("fw_prod"));
    expect(repo.attempt("commit", "-am", "Use the real firewall").output).toContain("not layout-only");
    repo.run(["git-setup"]);
    expect(repo.attempt("commit", "-am", "Use the real firewall").code).toBe(0);
  });

  test("git-setup can be repeated and undone, and the hooks that were there still run", () => {
    const repo = new Repo();
    const hooks = {
      "pre-commit": '#!/bin/sh\necho "shell $(basename "$0")"\nexit 0\n',
      "commit-msg": '#!/usr/bin/env node\nconsole.log("node", process.argv[2]);\n',
    };
    for (const [name, script] of Object.entries(hooks)) {
      repo.write(`.git/hooks/${name}`, script);
      chmodSync(repo.path(`.git/hooks/${name}`), 0o755);
    }
    const state = () => [
      repo.read(".git/config"),
      existsSync(repo.path(".git/info/attributes")) && repo.read(".git/info/attributes"),
      ...readdirSync(repo.path(".git/hooks")).map((name) => name + repo.read(`.git/hooks/${name}`)),
    ];
    const before = state();
    repo.run(["git-setup"]);
    const installed = state();
    repo.run(["git-setup"]);
    expect(state()).toEqual(installed);
    repo.save(moveAll);
    expect(repo.attempt("commit", "-am", "layout: tidy").output).toMatch(/shell pre-commit\nnode .*COMMIT_EDITMSG/);
    repo.run(["git-setup", "--undo"]);
    expect(state()).toEqual(before);
  });

  test("the pre-commit framework's entries run, and check the pair when given one half", () => {
    const repo = new Repo();
    const [check, strict, message] = parse(fixture("../.pre-commit-hooks.yaml")).map(({ entry }) =>
      entry.split(" ").slice(1),
    );
    repo.write("notes.json", "[1,");
    repo.write("message", "# A comment\n\nlayout: tidy\n");
    expect([repo.run([...check, "notes.json"]).code, repo.run(strict).code]).toEqual([0, 0]);
    rmSync(repo.path("notes.json"));
    repo.replace(JSON_FILE, /fw_test/g, "fw_prod");
    repo.git("add", JSON_FILE);
    expect([[...check, PYTHON], strict, [...message, "message"]].map((words) => repo.run(words).code)).toEqual([
      1, 1, 1,
    ]);
  });
});
