// Each command that writes, killed at every step and raced against the others.
import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BIN, ROOT, Scratch } from "../support/cli.ts";
import { code, format, playbook } from "../support/graphs.ts";
import { connect } from "../support/mcp.ts";
import { shipping } from "../support/shipping.ts";
import {
  checkpoint,
  contentsOf,
  domainEdit,
  killedAt,
  must,
  setDomain,
  start,
  withLookups,
} from "../support/writers.ts";

const SEED = 20270102;
const P = "src/P.json";
const MEET = join(ROOT, "test/support/meet-before-writing.cjs");

const editPython = (scratch: Scratch) => scratch.replace("src/P.py", "# Write your custom code here...", "mine = 1");
const withSides = (scratch: Scratch) => {
  scratch.git("init", "--quiet");
  must(scratch, ["compile", "src", "--out", "base"], ["compile", "src", "--out", "theirs"]);
  must(scratch, setDomain("theirs/P.json", "two", "theirs.example"), setDomain(P, "one", "ours.example"));
};
const withNewExport = (scratch: Scratch) => {
  must(scratch, ["compile", "src", "--out", "other"], setDomain("other/P.json", "two", "packed.example"));
  must(scratch, ["pack", "other", "--out", "P.tgz"]);
};
const withFault = (scratch: Scratch) => must(scratch, setDomain(P, "two", "One:action_result.parameter.domain"));

const WRITERS: Record<string, [args: string[], prepare?: (scratch: Scratch) => void]> = {
  edit: [setDomain(P, "one", "new.example")],
  compile: [["compile", "src"], (scratch) => scratch.replace(P, "a.example", "new.example")],
  "compile --out": [["compile", "src", "--out", "build"]],
  "drift --adopt": [["drift", "src", "--adopt"], editPython],
  "check --fix": [["check", "src", "--fix"], withFault],
  "check --update-baseline": [["check", "src", "--update-baseline"], withFault],
  new: [["new", "P.yaml", "--out", "src"], (scratch) => scratch.replace("P.yaml", "a.example", "new.example")],
  spec: [["spec", "src", "--out", "src"]],
  merge: [["merge", "base/P.json", P, "theirs/P.json", "--out", P], withSides],
  "merge --resolve": [
    ["merge", "--resolve", "--take", "theirs"],
    (scratch) => {
      scratch.commit();
      scratch.git("checkout", "--quiet", "-b", "other");
      must(scratch, setDomain(P, "one", "theirs.example"));
      scratch.commit();
      scratch.git("checkout", "--quiet", "main");
      must(scratch, setDomain(P, "one", "ours.example"));
      scratch.commit();
      expect(() => scratch.git("merge", "other")).toThrow();
    },
  ],
  "the merge driver": [["git-driver", "merge", "--", "base/P.json", P, "theirs/P.json", P], withSides],
  pack: [["pack", "src", "--out", "src"]],
  unpack: [["unpack", "P.tgz", "--out", "src", "--force"], withNewExport],
  graph: [["graph", P, "--out", "src/P.svg"]],
};

/** After each kill comes, by lot, a command that only reads or the same command again. */
async function killAtEveryStep(scratch: Scratch, args: string[], env: object = {}, folder = ".") {
  const [restore, before] = [checkpoint(scratch), contentsOf(scratch)];
  expect(await start(scratch.root, args, env)).toBe(0);
  const after = contentsOf(scratch);
  expect(after).not.toEqual(before);
  const readsNext = fc.sample(fc.boolean(), { seed: SEED, numRuns: 100 });
  for (let step = 1; ; step += 1) {
    restore();
    if ((await start(scratch.root, args, { ...env, ...killedAt(step) })) !== null) return step;
    if (readsNext[step]) {
      await start(scratch.root, ["drift", folder]);
      expect([before, after], `step ${step}`).toContainEqual(contentsOf(scratch));
    } else {
      expect(await start(scratch.root, args, env), `step ${step}`).toBe(0);
      expect(contentsOf(scratch), `step ${step}`).toEqual(after);
    }
  }
}

describe("killed at any step, it leaves the old files or the new, and the next command works", {
  timeout: 240_000,
}, () => {
  test.each(Object.keys(WRITERS))("%s", async (name) => {
    const [args, prepare] = WRITERS[name];
    const scratch = withLookups();
    prepare?.(scratch);
    expect(await killAtEveryStep(scratch, args)).toBeGreaterThan(8);
  });

  test("pull", async () => {
    const { scratch, env, editThere } = await shipping({ pulled: true });
    editThere("Url_Reputation", "from the editor");
    const args = ["pull", "Url_Reputation", "--out", "pb"];
    expect(await killAtEveryStep(scratch, args, env, "pb")).toBeGreaterThan(8);
  });
});

describe("two writers at once", { timeout: 240_000 }, () => {
  const RACERS = [
    setDomain(P, "one", "first.example"),
    setDomain(P, "two", "second.example"),
    ["check", "src", "--fix"],
    ["compile", "src", "--force"],
    ["merge", "base/P.json", P, "theirs/P.json", "--out", P],
    ["unpack", "P.tgz", "--out", "src", "--force"],
    ["new", "P.yaml", "--out", "src", "--force"],
    ["compile", "src", "--out", "other", "--force"],
  ];

  test("end as if one had run after the other", async () => {
    const scratch = withLookups();
    withNewExport(scratch);
    withSides(scratch);
    withFault(scratch);
    const restore = checkpoint(scratch);
    const inOrder = async (first: string[], second: string[]) => {
      restore();
      const codes = [await start(scratch.root, first), await start(scratch.root, second)];
      return { codes: codes.sort(), files: contentsOf(scratch) };
    };
    const pairs = fc.sample(fc.shuffledSubarray(RACERS, { minLength: 2, maxLength: 2 }), { seed: SEED, numRuns: 12 });
    for (const [one, other] of [RACERS.slice(0, 2), ...pairs]) {
      const allowed = [await inOrder(one, other), await inOrder(other, one)];
      restore();
      const meeting = { MEETING_FOLDER: new Scratch().root, NODE_OPTIONS: `--require "${MEET}"` };
      const codes = await Promise.all([one, other].map((args) => start(scratch.root, args, meeting)));
      expect(allowed, `${one} with ${other}`).toContainEqual({ codes: codes.sort(), files: contentsOf(scratch) });
    }
  });

  test("an assistant's parallel edits all land, through two servers", async () => {
    const names = Array.from({ length: 12 }, (_, at) => `b${at}`);
    const block = (name: string, at: number) =>
      `  ${name}: {type: action, action: whois domain, asset: whois, parameters: {domain: a.example}, next: ${names[at + 1] ?? "end"}}`;
    const scratch = new Scratch();
    scratch.write("P.yaml", `start: b0\nblocks:\n${names.map(block).join("\n")}`);
    must(scratch, ["new", "P.yaml"]);
    const servers = await Promise.all([1, 2].map(() => connect(scratch.root, ["--workspace", "."])));
    const answers = await Promise.all(
      names.map((name, at) =>
        servers[at % 2].call("playbook_edit", { path: "P.json", edits: domainEdit(name, `${name}.example`) }),
      ),
    );
    expect(answers.filter(({ isError }) => isError)).toEqual([]);
    for (const name of names) expect(scratch.read("P.json")).toContain(`"${name}.example"`);
    expect(scratch.json(["drift"]).first.status).toBe("clean");
  });

  test("a server answers other calls while it waits for a writer", async () => {
    const scratch = withLookups();
    const { call } = await connect(scratch.root, ["--workspace", "."]);
    const held = "src/.soarctl-drafts/elsewhere-1-1.journal";
    scratch.write(held, "");
    let hasEnded = false;
    const edit = call("playbook_edit", { path: P, edits: domainEdit("one", "late.example") }).finally(() => {
      hasEnded = true;
    });
    for (const _ of [1, 2, 3]) expect((await call("block_types")).isError).toBeFalsy();
    expect(hasEnded).toBe(false);
    renameSync(scratch.path(held), scratch.path("released"));
    expect((await edit).isError).toBeFalsy();
    expect(scratch.read("src/P.py")).toContain("late.example");
  });
});

test.each([0o022, 0o077])("files keep their modes and links under umask %i", (umask) => {
  const scratch = withLookups();
  renameSync(scratch.path("src/P.py"), scratch.path("real.py"));
  symlinkSync("../real.py", scratch.path("src/P.py"));
  chmodSync(scratch.path(P), 0o664);
  chmodSync(scratch.path("real.py"), 0o775);
  const { status } = spawnSync(
    "sh",
    ["-c", `umask ${umask.toString(8)}; exec "$@"`, "sh", process.execPath, BIN, ...setDomain(P, "one", "x.example")],
    { cwd: scratch.root },
  );
  expect(status).toBe(0);
  expect([P, "real.py"].map((name) => statSync(scratch.path(name)).mode & 0o777)).toEqual([0o664, 0o775]);
  expect(lstatSync(scratch.path("src/P.py")).isSymbolicLink()).toBe(true);
  expect(scratch.read("real.py")).toContain("x.example");
});

describe("what could not be read back is not written", () => {
  const refuses = (scratch: Scratch, edit: object, cause: string) => {
    scratch.write("edit.json", JSON.stringify(edit));
    const before = contentsOf(scratch);
    const { code, stderr } = scratch.run(["edit", P, "edit.json"]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) });
    expect(isDeepStrictEqual(contentsOf(scratch), before)).toBe(true);
  };

  test("one block too many", () => {
    const scratch = new Scratch();
    const blocks = Array.from({ length: 9998 }, (_, at) => format(`f${at}`, "text"));
    scratch.add("src/P", playbook(blocks, ["start > f0 > end"]));
    refuses(scratch, { op: "add", name: "more", block: { type: "format", template: "text" } }, "limit of 10000 blocks");
  });

  test("a file past the limit of size", () => {
    // Escaped, each of these takes six bytes.
    refuses(withLookups(), { op: "settings", settings: { notes: "é".repeat(6_000_000) } }, "32 MiB");
  });

  test("a spec that nests too deeply", () => {
    const scratch = withLookups();
    scratch.replace(P, '"coa": {', `"deep": ${"[".repeat(99)}${"]".repeat(99)}, "coa": {`);
    must(scratch, ["drift", P]);
    expect(scratch.json(["spec", P, "--out", "src"]).first.message).toContain("limit of 100 levels");
    expect(contentsOf(scratch)).not.toHaveProperty(["src/P.yaml"]);
  });

  test("Python that would look like an unfinished merge", () => {
    const scratch = new Scratch();
    const graph = playbook([code("c", [], [], '    text = """\n<<<<<<< a\n>>>>>>> b\n"""\n')], ["start > c > end"]);
    scratch.write(P, JSON.stringify(graph));
    expect(scratch.json(["compile", P]).first.message).toContain("could not be read back");
    expect(Object.keys(contentsOf(scratch))).toEqual([P]);
  });
});
