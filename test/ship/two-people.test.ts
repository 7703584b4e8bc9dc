// Two people, a pipeline and the editor work on one playbook at random. Each edit writes a value of its own, and the model
// knows which value its author saw and replaced.
import { expect, test } from "vitest";
import merge from "../../src/operations/review/merge.ts";
import pull from "../../src/operations/ship/pull.ts";
import push from "../../src/operations/ship/push.ts";
import status from "../../src/operations/ship/status.ts";
import { FIELDS, person, sharedInstance, valuesIn } from "../support/sharing.ts";

const SEEDS = Number(process.env.SEEDS ?? 4);
const STEPS = 60;

type Person = ReturnType<typeof person> & {
  /** The revision that this line of work is known to carry on from. */
  inStepWith?: object;
};

async function play(seed: number) {
  let state = seed * 7919;
  const pick = <T>(choices: T[]): T => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length];
  };
  const instance = await sharedInstance();
  const first: Person = person(instance);
  await first.call(pull);
  first.commit();
  const people: Person[] = [first, first.clone()];
  for (const who of people) who.git("branch", "old");

  const story: string[] = [];
  const replaced = new Map<string, string>();
  /** By the value that was rolled back, the one that came back. */
  const rolledBack = new Map<string, string>();
  let restore = instance.backUp();
  const current = () => instance.revisions().at(-1);
  const follows = (value: string | undefined, old: string): boolean =>
    value !== undefined && (value === old || follows(replaced.get(value), old));
  const supersedes = (value: string, old: string) =>
    follows(value, old) || (rolledBack.has(old) && supersedes(value, rolledBack.get(old)));
  const write = (who: Person | typeof instance) => {
    const [field, value] = [pick(FIELDS), `v${story.length}`];
    replaced.set(value, who.values()[field]);
    who.edit(field, value);
    return `${field}=${value}`;
  };
  const isClean = (who: Person) => who.git("status", "--porcelain") === "";
  const commit = (who: Person) => isClean(who) || who.commit();
  const leave = (who: Person, ...args: string[]) => {
    who.git(...args);
    who.inStepWith = undefined;
    return args.join(" ");
  };

  async function pushFrom(who: Person, mustGoThrough: boolean) {
    const [before, told] = [instance.values(), await who.call(status)];
    const result = await who.call(push);
    const why = [...story, who.said()].join("\n");
    expect(result, why).toBe({ same: "unchanged", ahead: "pushed" }[told] ?? "refused");
    if (mustGoThrough) expect(result, why).not.toBe("refused");
    for (const [field, value] of Object.entries(instance.values()))
      expect(
        value === before[field] || supersedes(value, before[field]),
        `${why}\n${before[field]} became ${value}`,
      ).toBe(true);
    if (result !== "refused") who.inStepWith = current();
    return result;
  }

  const moves: Record<string, (who: Person) => unknown> = {
    edit: write,
    commit,
    push: (who) => pushFrom(who, who.inStepWith === current()),
    async pull(who) {
      const before = who.values();
      const result = await who.call(pull);
      const kept = [
        who.git("log", "--all", "-p", "P.py"),
        ...who.copies(),
        ...instance.revisions().map(({ python }) => python),
      ].join();
      for (const [field, value] of Object.entries(before))
        expect(value === who.values()[field] || kept.includes(`${field}=${value};`), story.join("\n")).toBe(true);
      if (result === "written" || result === "unchanged") who.inStepWith = current();
      return result;
    },
    async "merge as advised"(who) {
      const result = await moves.push(who);
      const [, base, ours, theirs] = who.advisedMerge() ?? [];
      if (!base || (await who.call(merge, { base, ours, theirs })) !== "merged") return result;
      await who.call(merge, { base, ours, theirs, out: ours });
      return `merged ${base} ${theirs}, ${await pushFrom(who, true)}`;
    },
    amend: (who) =>
      who.git("rev-list", "--count", "HEAD") !== "1\n" &&
      who.git("commit", "-qa", "--amend", "--allow-empty", "--no-edit"),
    "new branch": (who) => who.git("checkout", "-q", "-b", `b${story.length}`),
    switch(who) {
      commit(who);
      return leave(who, "checkout", "-q", pick(who.git("branch", "--format=%(refname:short)").trim().split("\n")));
    },
    "pull, switch and push": async (who) => [await moves.pull(who), moves.switch(who), await moves.push(who)].join(),
    "take the other's branch"(who) {
      commit(who);
      who.git("fetch", "-q", people.find((other) => other !== who).scratch.root, "HEAD");
      return leave(who, "checkout", "-q", "-b", `b${story.length}`, "FETCH_HEAD");
    },
    pipeline(who) {
      const commits = who.git("rev-list", "HEAD").trim().split("\n");
      const holds = (id: string) =>
        JSON.stringify(valuesIn(who.git("show", `${id}:P.py`))) === JSON.stringify(instance.values());
      return pushFrom(who.clone(), rolledBack.size === 0 && commits.some(holds));
    },
    "save in the editor": () => write(instance),
    "roll back"() {
      if (instance.revisions().length < 2 || rolledBack.size > 0) return "nothing";
      const before = instance.values();
      instance.rollBack();
      for (const [field, value] of Object.entries(instance.values()))
        if (value !== before[field]) rolledBack.set(before[field], value);
    },
    "back up"() {
      restore = instance.backUp();
    },
    restore() {
      restore();
      for (const who of people) who.inStepWith = undefined;
    },
  };
  const often = [
    "edit",
    "edit",
    "edit",
    "push",
    "push",
    "pull",
    "pull",
    "pull",
    "commit",
    "merge as advised",
    "pull, switch and push",
  ];
  const results = [];
  for (let step = 0; step < STEPS; step++) {
    const [who, move] = [pick([0, 1]), pick([...often, ...Object.keys(moves)])];
    story.push(`${who}: ${move}`);
    const result = await moves[move](people[who]);
    if (typeof result === "string") story.push(`${story.pop()}: ${result}`);
    results.push(result);
  }
  return results;
}

test.for(Array.from({ length: SEEDS }, (_, at) => at + 1))(
  "nothing is lost, and ordinary pushes go through (seed %i)",
  async (seed) => {
    expect((await play(seed)).join()).toMatch(/pushed|refused/);
  },
);
