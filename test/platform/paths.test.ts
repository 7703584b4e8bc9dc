import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesIn } from "../../src/platform/git.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { GitRepository } from "../../src/sources/changed.ts";
import { Scratch } from "../support/cli.ts";

test("a file that is kept from assistants cannot be made under other capitals", () => {
  const { root } = new Scratch();
  const workspace = Workspace.confinedTo(root, { writable: true, except: [join(root, "soarctl.yaml")] });
  expect(["SOARCTL.yaml", "other.yaml"].map((name) => workspace.allows(name))).toEqual([false, true]);
});

test("git's name for a file is found through a link to the repository, as /tmp is on macOS", () => {
  const [scratch, elsewhere] = [new Scratch(), new Scratch()];
  scratch.write("in/a.json", "");
  scratch.commit();
  symlinkSync(scratch.root, elsewhere.path("link"), "junction");
  const repository = new GitRepository(Workspace.unconfined(scratch.root));
  const names = ["in/a.json", "in/gone/b.py", "in", ""];
  expect(names.map((name) => repository.fromRoot(elsewhere.path(join("link", name))))).toEqual(names);
});

test("a history can be asked about more paths than a command line holds", () => {
  const scratch = new Scratch();
  scratch.write("in/a.json", "");
  scratch.commit();
  const many = ["in", ...Array.from({ length: 9000 }, (_, at) => `folder ${at}`.repeat(30))];
  expect([...changesIn(scratch.root, "HEAD", many).values()].flat()).toContain("in/a.json");
});
