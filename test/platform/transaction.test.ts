import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { digestOf } from "../../src/platform/journal.ts";
import { BusyError, ChangedError } from "../../src/platform/redo.ts";
import { Workspace } from "../../src/platform/workspace.ts";
import { ROOT, Scratch } from "../support/cli.ts";
import { checkpoint, contentsOf, killedAt, start } from "../support/writers.ts";

const OLD = { "a/changed": "old a", "a/moved": "kept", "b/changed": "old b", "b/deleted": "gone" };
const NEW = { "a/changed": "new a", "b/changed": "new b", "c/moved": "kept" };
const CHANGES = ["a/changed", "a/moved", "c/moved", "b/deleted", "b/changed"].map((path) => ({
  path,
  content: NEW[path] ?? null,
}));

function withOldFiles() {
  const scratch = new Scratch();
  for (const [name, content] of Object.entries(OLD)) scratch.write(name, content);
  return { scratch, workspace: Workspace.unconfined(scratch.root) };
}

/** Yields each time that a process was killed in the middle of `CHANGES`, one step later than before. */
async function* kills(scratch: Scratch) {
  const program = new Scratch().path("write.cjs");
  const contents = `require("./src/platform/workspace.ts").Workspace.unconfined(process.cwd()).write(${JSON.stringify(CHANGES)})`;
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: "node", outfile: program });
  const restore = checkpoint(scratch);
  for (let step = 1; (await start(scratch.root, [], killedAt(step), program)) === null; step += 1) {
    yield step;
    restore();
  }
  expect(contentsOf(scratch)).toEqual(NEW);
}

const filesIn = (scratch: Scratch) =>
  Object.fromEntries(Object.entries(contentsOf(scratch)).filter(([name]) => !name.includes("drafts")));

function copyOf(scratch: Scratch): Scratch {
  const copy = new Scratch();
  cpSync(scratch.root, copy.root, { recursive: true });
  return copy;
}

function look({ root }: Scratch, ...folders: string[]): void {
  for (const folder of folders) Workspace.unconfined(root).locate(join(folder, "any"));
}

test("after a kill, a look at any one folder makes all of them whole, and no later edit is undone", {
  timeout: 240_000,
}, async () => {
  const { scratch } = withOldFiles();
  let torn = 0;
  for await (const step of kills(scratch)) {
    const left = filesIn(scratch);
    if (![OLD, NEW].some((whole) => JSON.stringify(whole) === JSON.stringify(left))) torn += 1;
    for (const folder of ["a", "b", "c"]) {
      const copy = copyOf(scratch);
      look(copy, folder);
      expect([OLD, NEW], `step ${step}, in ${folder}`).toContainEqual(filesIn(copy));
      look(copy, "a", "b", "c");
      expect(contentsOf(copy)).toEqual(filesIn(copy));
    }
    for (const name of Object.keys(left)) {
      const copy = copyOf(scratch);
      copy.write(name, "by hand");
      look(copy, "a", "b", "c");
      // The other files are of the version that was edited.
      const version = left[name] === OLD[name] ? OLD : NEW;
      expect(contentsOf(copy), `step ${step}, ${name} edited`).toEqual({ ...version, [name]: "by hand" });
    }
    // As `git checkout .` would.
    for (const [name, content] of Object.entries(OLD)) scratch.write(name, content);
    rmSync(scratch.path("c/moved"), { force: true });
    look(scratch, "a", "b", "c");
    expect(contentsOf(scratch), `step ${step}, restored`).toEqual(OLD);
  }
  expect(torn).toBe(CHANGES.length - 1);
});

test.each([
  ["changed", "b/changed", (scratch: Scratch) => scratch.write("b/changed", "by hand")],
  ["deleted", "b/changed", (scratch: Scratch) => rmSync(scratch.path("b/changed"))],
  ["created", "c/moved", (scratch: Scratch) => scratch.write("c/moved", "by hand")],
  ["changed before its deletion", "b/deleted", (scratch: Scratch) => scratch.write("b/deleted", "by hand")],
])("a file that was %s since it was first seen stops the whole write", (_, name, interfere) => {
  const { scratch, workspace } = withOldFiles();
  workspace.exists(name);
  interfere(scratch);
  workspace.exists(name);
  const before = contentsOf(scratch);
  expect(() => workspace.write(CHANGES)).toThrow(ChangedError);
  expect(contentsOf(scratch)).toEqual(before);
});

test("a reader notices a file that was replaced while it read the other half", () => {
  const { scratch, workspace } = withOldFiles();
  workspace.read("a/changed");
  workspace.confirm("a/changed");
  Workspace.unconfined(scratch.root).write(CHANGES);
  expect(() => workspace.confirm("a/changed")).toThrow(ChangedError);
});

test("two names for one file, or a folder in a file's place, change nothing", () => {
  const { scratch, workspace } = withOldFiles();
  symlinkSync("a/moved", scratch.path("link"));
  const before = contentsOf(scratch);
  expect(() => workspace.write([...CHANGES, { path: "link", content: "x" }])).toThrow("the same file");
  expect(() => workspace.write([...CHANGES, { path: "b", content: "x" }])).toThrow("is a folder");
  expect(contentsOf(scratch)).toEqual(before);
});

test("drafts from another machine are respected, then taken over, and reach no further than their folder", () => {
  const { scratch } = withOldFiles();
  const names = ["../b/changed", ".git", "made"];
  const steps = names.map((name, order) => ({
    order,
    name,
    before: digestOf("planted"),
    after: order ? null : digestOf("old b"),
  }));
  const waiting = { order: 9, name: "waiting", before: null, after: digestOf("x") };
  const drafts = "a/.soarctl-drafts/elsewhere-1-1";
  scratch.write(`${drafts}.journal`, JSON.stringify({ version: 1, folders: ["../b"], steps: [...steps, waiting] }));
  for (const { order } of steps) scratch.write(`${drafts}.${order}.old`, "planted");
  scratch.write(`${drafts}.9.new`, "x");
  const server = Workspace.confinedTo(scratch.root, { writable: true });
  expect(() => server.write(CHANGES)).toThrow(BusyError);
  expect(() => server.write([{ path: `${drafts}.journal`, content: "" }])).toThrow("may not change");

  vi.useFakeTimers({ now: Date.now() + 11_000, toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  server.list("a");
  expect(contentsOf(scratch)).toEqual({ ...OLD, "a/made": "planted" });
  expect(existsSync(scratch.path("a/.git"))).toBe(false);
});
