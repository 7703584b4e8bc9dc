// Without --force, only what can be made again is replaced.
import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Scratch } from "../support/cli.ts";
import { contentsOf, must, setDomain, withLookups } from "../support/writers.ts";

const P = "src/P.json";
const COMPILE = ["compile", "src", "--out", "build"];

function expectKept(scratch: Scratch, args: string[]): void {
  const before = contentsOf(scratch);
  const { code, stdout, stderr } = scratch.run(args);
  expect(stdout + stderr).toContain("--force");
  expect(code).not.toBe(0);
  expect(contentsOf(scratch)).toEqual(before);
}

/** As a checkout does. */
const renewTime = (scratch: Scratch, name: string) => utimesSync(scratch.path(name), new Date(), new Date());

describe("compile --out", () => {
  test.each<[string, (scratch: Scratch) => void]>([
    ["an edit", (scratch) => must(scratch, setDomain("build/P.json", "one", "mine.example"))],
    ["a moved block", (scratch) => must(scratch, ["edit", "build/P.json", "{op: move, name: one, x: 900, y: 40}"])],
    ["a hand edit of the JSON", (scratch) => scratch.replace("build/P.json", '"coa": {', '"mine": 1, "coa": {')],
    ["a hand edit of the Python", (scratch) => scratch.replace("build/P.py", "a.example", "mine.example")],
  ])("replaces its output until that gets %s", (_, edit) => {
    const scratch = withLookups();
    must(scratch, COMPILE, setDomain(P, "two", "second.example"), COMPILE);
    expect(scratch.read("build/P.py")).toContain("second.example");
    edit(scratch);
    expectKept(scratch, COMPILE);
    must(scratch, [...COMPILE, "--force"]);
    expect(scratch.read("build/P.json")).toBe(scratch.read(P));
  });

  test("in a fresh clone, replaces a former version of the source, but not a committed edit", () => {
    const scratch = withLookups();
    must(scratch, COMPILE);
    scratch.commit();
    renewTime(scratch, "build/P.json");
    must(scratch, setDomain(P, "two", "second.example"), COMPILE, setDomain("build/P.json", "one", "mine.example"));
    scratch.commit();
    expectKept(scratch, COMPILE);
  });
});

test.each([
  ["P.svg", ["graph", P, "--out", "P.svg"]],
  ["P.md", ["diff", "build", "src", "--out", "P.md"]],
])("%s is replaced until it is edited, and again once git holds it", (name, args) => {
  const scratch = withLookups();
  const renewed = (to: string) => {
    must(scratch, ["edit", P, `{op: add, name: ${to}, block: {type: format, template: x}, after: two}`]);
    scratch.run(args);
    return scratch.read(name).includes(to);
  };
  must(scratch, COMPILE);
  expect([renewed("extra"), renewed("further")]).toEqual([true, true]);
  scratch.write(name, `${scratch.read(name)}<!-- mine -->\n`);
  expectKept(scratch, args);
  scratch.commit();
  expect(renewed("another")).toBe(true);
});

describe("merge --resolve", () => {
  const ours = (scratch: Scratch) => {
    must(scratch, setDomain(P, "one", "ours.example"));
    scratch.git("commit", "--quiet", "--no-verify", "--all", "--message", "ours");
  };
  /** Each starts on main, with theirs on the branch `other`, and ends in a conflict. */
  const WAYS: Record<string, (scratch: Scratch) => string[]> = {
    merge: () => ["merge", "other"],
    "merge, with the base shown": () => ["-c", "merge.conflictStyle=zdiff3", "merge", "--strategy=recursive", "other"],
    rebase: () => ["rebase", "--apply", "other"],
    "apply -3"(scratch) {
      scratch.write(".git/patch", scratch.git("diff", "--no-textconv", "other~", "other"));
      return ["apply", "-3", ".git/patch"];
    },
    "checkout -m"(scratch) {
      scratch.git("reset", "--quiet", "HEAD~");
      return ["checkout", "-m", "other"];
    },
    "stash pop"(scratch) {
      scratch.git("reset", "--quiet", "HEAD~");
      scratch.git("stash", "--quiet");
      scratch.git("checkout", "--quiet", "other");
      return ["stash", "pop"];
    },
  };

  test.each(
    Object.keys(WAYS).flatMap((way) => [
      [way, "with"],
      [way, "without"],
    ]),
  )("after git %s, %s the drivers, replaces what git left but no hand edit", (way, drivers) => {
    const scratch = withLookups();
    scratch.commit();
    scratch.git("checkout", "--quiet", "-b", "other");
    must(scratch, setDomain(P, "one", "theirs.example"));
    scratch.commit();
    scratch.git("checkout", "--quiet", "main");
    ours(scratch);
    if (drivers === "with") must(scratch, ["git-setup"]);
    try {
      scratch.git(...WAYS[way](scratch));
    } catch {
      // Most of them fail to say that there is a conflict.
    }
    expect(scratch.git("ls-files", "--unmerged")).toContain(P);

    const resolve = ["merge", "--resolve", "--take", "theirs"];
    for (const [name, text] of [
      [P, /(ours|theirs)\.example/],
      ["src/P.py", "b.example"],
    ] as const) {
      const left = scratch.read(name);
      scratch.replace(name, text, "mine.example");
      expectKept(scratch, resolve);
      scratch.write(name, left);
    }
    must(scratch, resolve, ["drift", "src"]);
    expect(scratch.git("ls-files", "--unmerged")).toBe("");
  });
});
