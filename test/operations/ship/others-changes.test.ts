// A push never undoes somebody else's change, and a pull loses no work.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { compile } from "../../../src/compile/compile.ts";
import { sealedPair } from "../../../src/compile/pair.ts";
import pull from "../../../src/operations/ship/pull.ts";
import push from "../../../src/operations/ship/push.ts";
import status from "../../../src/operations/ship/status.ts";
import { code, playbook } from "../../support/graphs.ts";
import { person, sharedInstance } from "../../support/sharing.ts";

/** One person with the playbook pulled and committed. */
async function start({ inGit = true, ...habits } = {}) {
  const instance = await sharedInstance(habits);
  const me = person(instance);
  await me.call(pull);
  if (inGit) me.commit();
  return { instance, me, git: me.git };
}

type Story = (cast: Awaited<ReturnType<typeof start>>) => unknown;

async function pullTheirs({ instance, me }) {
  instance.edit("one", "theirs");
  expect(await me.call(pull)).toBe("written");
}

async function pushMine({ me }, { commit = false } = {}) {
  me.edit("one", "first try");
  if (commit) me.commit();
  expect(await me.call(push, {}, { yes: false })).toBe("pushed");
}

const UNDOING: Record<string, Story> = {
  async "an older branch"(cast) {
    cast.git("branch", "old");
    await pullTheirs(cast);
    cast.me.commit();
    cast.git("checkout", "old");
  },
  async "an older branch that changes the same field, where what was pulled was never committed as it came"(cast) {
    cast.git("branch", "old");
    await pullTheirs(cast);
    cast.me.edit("two", "mine");
    cast.me.commit();
    cast.git("checkout", "old");
    cast.me.edit("one", "mine");
    cast.me.commit();
  },
  async "a pull that was thrown away"(cast) {
    await pullTheirs(cast);
    cast.git("checkout", "--", ".");
    cast.me.edit("two", "mine");
  },
  async "a pull that was pushed on, and then thrown away"(cast) {
    await pullTheirs(cast);
    cast.me.edit("two", "mine");
    await cast.me.run("push");
    cast.git("checkout", "--", ".");
  },
  async "a pull of two changes that was thrown away, for an edit to one of them"(cast) {
    cast.instance.edit("two", "theirs");
    await pullTheirs(cast);
    cast.git("checkout", "--", ".");
    cast.me.edit("one", "mine");
  },
  async "a pull that was stashed"(cast) {
    await pullTheirs(cast);
    cast.git("stash");
    cast.me.edit("one", "mine");
  },
  async "a pull that was committed and reset"(cast) {
    await pullTheirs(cast);
    cast.me.commit();
    cast.git("reset", "--hard", "HEAD~");
    cast.me.edit("one", "mine");
  },
  async "another branch than the one whose stashed work was pushed"(cast) {
    await pushMine(cast);
    cast.git("stash");
    cast.git("checkout", "-b", "other");
    cast.me.edit("one", "other work");
  },
  async "a rollback of work that was never committed"(cast) {
    await pushMine(cast);
    cast.instance.rollBack();
  },
  async "a rollback of work that git brings in only after the last pull"({ instance, me, git }) {
    const colleague = me.clone();
    colleague.edit("one", "bad");
    colleague.commit();
    await colleague.run("push", "--yes");
    instance.rollBack();
    await me.run("pull");
    git("pull", "--ff-only", colleague.scratch.root);
  },
  async "an older branch, under the first release's record"(cast) {
    await UNDOING["an older branch"](cast);
    cast.me.edit("two", "mine");
    const record = JSON.parse(cast.me.scratch.read(".soarctl/sync.json"));
    for (const { synced } of Object.values<any>(record.instances))
      Object.assign(synced["local/P"], { head: undefined, taken: undefined });
    cast.me.scratch.write(".soarctl/sync.json", JSON.stringify(record));
  },
};

test.for(Object.keys(UNDOING))("push is refused from %s", async (name) => {
  const cast = await start();
  await UNDOING[name](cast);
  const before = cast.instance.values();
  expect(await cast.me.call(status)).toMatch(/behind|diverged/);
  expect(await cast.me.run("push", "--yes")).toBe("refused");
  expect(cast.me.said()).toContain("--force");
  expect(cast.instance.values()).toEqual(before);
});

const ORDINARY: Record<string, Story> = {
  "work that is not committed": pushMine,
  async "work that was committed later"(cast) {
    await pushMine(cast);
    cast.me.edit("one", "second try");
    cast.me.commit();
  },
  async "work that was taken to a new branch"(cast) {
    await pushMine(cast);
    cast.git("checkout", "-b", "topic");
  },
  async "work that was stashed for a visit to another branch"(cast) {
    await pushMine(cast);
    for (const command of ["stash", "checkout -b other", "checkout main", "stash pop"]) cast.git(...command.split(" "));
  },
  async "an amended commit, after a visit to another branch"(cast) {
    cast.git("branch", "old");
    await pushMine(cast, { commit: true });
    cast.me.edit("one", "second try");
    for (const command of ["commit -a --amend --no-edit", "checkout old", "checkout main"])
      cast.git(...command.split(" "));
  },
  async "a commit that was taken back to be made again"(cast) {
    await pushMine(cast, { commit: true });
    cast.git("reset", "--soft", "HEAD~");
  },
  async "a branch that was squashed and deleted"(cast) {
    cast.git("checkout", "-b", "topic");
    await pushMine(cast, { commit: true });
    cast.me.edit("one", "second try");
    cast.me.commit();
    for (const command of ["checkout main", "merge --squash topic", "commit -m all", "branch -D topic"])
      cast.git(...command.split(" "));
  },
  "a pulled change that is changed again": pullTheirs,
  async "a rollback that was pulled"(cast) {
    await pushMine(cast, { commit: true });
    cast.instance.rollBack();
    expect(await cast.me.run("pull")).toBe("written");
  },
};

test.for(Object.keys(ORDINARY))("push goes on from %s, with no question", async (name) => {
  const cast = await start();
  await ORDINARY[name](cast);
  cast.me.edit("one", "last");
  expect(await cast.me.call(pull)).toBe("kept");
  expect(await cast.me.run("push")).toBe("pushed");
  expect(cast.instance.values().one).toBe("last");
});

test("a fresh checkout ships commits and reverts, but not over a hotfix until that is merged", async () => {
  const { instance, me, git } = await start();
  const ship = () => me.clone().run("push", "--yes");
  me.edit("one", "new");
  me.commit();
  for (const _ of ["the change", "its revert", "the revert of that"]) {
    expect(await ship()).toBe("pushed");
    git("revert", "--no-edit", "HEAD");
  }
  instance.edit("two", "hotfix");
  expect(await ship()).toBe("refused");
  expect(await me.run("push")).toBe("refused");
  await me.run(...me.advisedMerge());
  me.commit();
  expect(await ship()).toBe("pushed");
  expect(instance.values()).toMatchObject({ one: "", two: "hotfix" });
});

test("a fresh checkout does not undo a rollback, though it has later commits", async () => {
  const { instance, me } = await start();
  await pushMine({ me }, { commit: true });
  instance.rollBack();
  me.edit("two", "later");
  me.commit();
  const ci = me.clone();
  expect(await ci.run("push", "--yes")).toBe("refused");
  expect(ci.said()).toContain("rolled back");
  await ci.run(...ci.advisedMerge());
  expect(await ci.run("push", "--yes")).toBe("pushed");
  expect(instance.values()).toMatchObject({ one: "", two: "later" });
});

test("the record shows a rollback where the instance lists no revisions", async () => {
  const { instance, me } = await start({ listsSuperseded: false });
  await pushMine({ me }, { commit: true });
  instance.rollBack();
  me.edit("two", "later");
  expect(await me.run("push", "--yes")).toBe("refused");
});

test("a refusal in a shallow clone says to fetch the history", async () => {
  const { me } = await start();
  me.edit("one", "new");
  me.commit();
  const ci = me.clone("--depth", "1");
  expect(await ci.run("push", "--yes")).toBe("refused");
  expect(ci.said()).toContain("git fetch --unshallow");
  ci.git("fetch", "--unshallow");
  expect(await ci.run("push", "--yes")).toBe("pushed");
});

test("history is read under the map file of its time", async () => {
  const { instance, me } = await start();
  const ship = (label: string) => {
    me.scratch.write("soarctl.map.yaml", `instances: {"${new URL(instance.url).host}": {labels: {events: ${label}}}}`);
    me.edit("one", label);
    me.commit();
    return me.clone().run("push", "--yes");
  };
  for (const label of ["test", "email"]) expect(await ship(label)).toBe("pushed");
  instance.rollBack();
  expect(await ship("endpoint")).toBe("refused");
});

test("outside git, neither a folder with no record nor an older copy replaces a change", async () => {
  const { instance, me } = await start({ inGit: false });
  const older = ["P.json", "P.py"].map((name) => [name, me.scratch.read(name)] as const);
  await pullTheirs({ instance, me });
  for (const [name, text] of older) me.scratch.write(name, text);
  me.edit("two", "mine");
  expect(await me.run("push", "--yes")).toBe("refused");
  const merge = me.advisedMerge();
  const record = me.scratch.read(".soarctl/sync.json");
  rmSync(me.scratch.path(".soarctl/sync.json"));
  expect(await me.run("push", "--yes")).toBe("refused");
  me.scratch.write(".soarctl/sync.json", record);
  await me.run(...merge);
  expect(await me.run("push")).toBe("pushed");
  expect(instance.values()).toMatchObject({ one: "theirs", two: "mine" });
});

test("a merge in which both sides added a block is pushed", async () => {
  const { instance, me } = await start({ inGit: false });
  const colleague = person(instance);
  await colleague.run("pull");
  for (const [who, name, after] of [
    [colleague, "theirs", "one"],
    [me, "mine", "two"],
  ] as const)
    expect(
      await who.run("edit", "P.json", `{op: add, name: ${name}, after: ${after}, block: {type: format, template: x}}`),
    ).toBe("written");
  await colleague.run("push");
  expect(await me.run("push")).toBe("refused");
  await me.run(...me.advisedMerge());
  expect(await me.run("push")).toBe("pushed");
});

test.for([false, true])("a pull after a restore from a backup keeps a pushed edit (in git: %s)", async (inGit) => {
  const { instance, me } = await start({ inGit });
  const restore = instance.backUp();
  await pushMine({ me });
  restore();
  expect(await me.run("pull")).toBe(inGit ? "kept" : "refused");
  expect(me.values().one).toBe("first try");

  // The next save takes the id that the lost revision had.
  instance.edit("two", "theirs");
  await me.run("pull");
  expect([me.scratch.read("P.json"), ...me.copies()].join()).toContain("first try");
});

test("copies of what is replaced never replace each other", async () => {
  const names = ["隔離一", "隔離二", "a/b", "a_b", "a b", `${"é".repeat(120)}1`, `${"é".repeat(120)}2`];
  const pair = sealedPair(compile(playbook([code("step", [], [], "    pass\n")])));
  const me = person(await sharedInstance({ content: names.map((name) => ({ kind: "playbook", name, ...pair })) }));
  await me.run("pull");
  for (const name of names) me.scratch.write(`${name}.py`, `${pair.python}\n# by hand in ${name}\n`);
  await me.run("pull", "--force");
  const kept = me.copies().flatMap((text) => /# by hand in (.*)/.exec(text)?.[1] ?? []);
  expect(kept.sort()).toEqual(names.toSorted());
});

test("a revision that cannot be fetched is not taken for none, and --force still works", async () => {
  const { instance, me } = await start();
  await pushMine({ me }, { commit: true });
  instance.rollBack();
  instance.fail(/playbook\/2\/export/, { response: { status: 403, json: { failed: true, message: "no" } }, times: 9 });
  const ci = me.clone();
  expect(await ci.run("push", "--yes")).toBe("refused");
  expect(await ci.run("push", "--yes", "--force")).toBe("pushed");
});

test("a merge that settles a conflict against the instance is pushed, unless it is thrown away", async () => {
  const { instance, me, git } = await start();
  me.edit("one", "mine");
  me.commit();
  instance.edit("one", "theirs");
  instance.edit("two", "theirs");
  expect(await me.run("push")).toBe("refused");
  const merge = [...me.advisedMerge(), "--take", "ours"];
  await me.run(...merge);
  git("checkout", "--", ".");
  expect(await me.run("push")).toBe("refused");
  await me.run(...merge);
  expect(await me.run("push")).toBe("pushed");
  expect(instance.values()).toMatchObject({ one: "mine", two: "theirs" });
});
