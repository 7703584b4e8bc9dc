// What a person's commands on local files show of secrets, in a log and on a terminal.
import { expect, test } from "vitest";
import { edited, firewall, named } from "../diff/versions.ts";
import { Scratch } from "../support/cli.ts";
import { startTeam } from "../support/team.ts";

const LONG = `Xq7${"Zk91mW".repeat(20)}`;
const PAIRS = [
  ["Xq7(first)Zk91", "Xq7<second>Zk91"],
  ["Xq7-a", "Xq7-b"],
  [`${LONG}a${LONG}`, `${LONG}b${LONG}`],
  ["Xq7 one line\nZk91 another line", "Xq7 one line\nZk91 a changed line"],
];

function versions([old, now]: string[], scratch = new Scratch()) {
  for (const [name, password] of Object.entries({ a: old, b: now, c: `${now}c` }))
    scratch.add(
      name,
      edited((graph) => Object.assign(named(graph, "block_ip").data.parameters, { password })),
    );
  scratch.write("drifted.json", scratch.read("a.json"));
  scratch.write("drifted.py", scratch.read("b.py"));
  return scratch;
}

test.each(PAIRS)("no report of a change shows either secret in a log: %#", (...pair) => {
  const scratch = versions(pair);
  const edit = "{op: set, name: block_ip, block: {parameters: {password: null}}}";
  const reports = [
    ["diff", "a.json", "b.json"],
    ["diff", "a.json", "b.json", "--json"],
    ["diff", "a.json", "b.json", "--format", "markdown"],
    ["diff", "a.json", "b.json", "--format", "html"],
    ["drift", "drifted.json"],
    ["drift", "drifted.json", "--json"],
    ["layout-only", "a.json", "b.json", "--json"],
    ["merge", "a.json", "b.json", "c.json", "--json"],
    ["edit", "a.json", edit, "--dry-run"],
    ["compile", "drifted.json", "--force"],
  ];
  for (const words of reports) {
    const { stdout, stderr } = scratch.run(words);
    expect(stdout, words.join(" ")).toMatch(/redacted|password/);
    expect(stdout + stderr, words.join(" ")).not.toMatch(/Xq7|Zk91/);
  }
  expect(scratch.read("drifted.py")).toBe(scratch.read("a.py"));
});

test("a change stays in sight, and what must be exact is", () => {
  const [old, now] = PAIRS[0];
  const scratch = versions([old, now]);
  expect(scratch.run(["diff", "a.json", "b.json"]).stdout).toContain("password `«redacted»` to `«redacted#2»`");
  expect(scratch.run(["diff", "a.json", "b.json", "--show-secrets"]).stdout).toContain(`\`${old}\` to \`${now}\``);
  for (const words of [["spec"], ["show", "--block", "block_ip"], ["git-driver", "text"]])
    expect(scratch.run([...words, "a.json"]).stdout, words[0]).toContain(old);
  const pasted = "{op: set, name: block_ip, block: {parameters: {password: '«redacted#2»'}}}";
  expect(scratch.run(["edit", "a.json", pasted]).stderr).toContain("would overwrite the real value");
  expect(scratch.run(["block", "copy", "a.json", "block_ip"]).stdout).toMatch(/^eyJ/);
});

test("hooks hide them too, and a password that is also one of our words changes no verdict", () => {
  const scratch = versions([PAIRS[0][0], "pass"]);
  for (const side of ["old", "new"]) scratch.add(`${side}/same`, firewall());
  for (const ending of ["json", "py"]) scratch.write(`old/a.${ending}`, scratch.read(`a.${ending}`));
  for (const ending of ["json", "py"]) scratch.write(`new/a.${ending}`, scratch.read(`b.${ending}`));
  expect(scratch.json(["layout-only", "old", "new"]).statuses).toEqual({ a: "fail", same: "pass" });
  scratch.commit();
  for (const ending of ["json", "py"]) scratch.write(`a.${ending}`, scratch.read(`c.${ending}`));
  scratch.git("add", "--all");
  expect(scratch.run(["hook", "layout-only"]).stdout).toContain("password `«redacted»` to `«redacted#2»`");
});

test.skipIf(process.platform === "win32")("a terminal shows them, and a page written from one does not", async () => {
  const team = await startTeam();
  versions(PAIRS[0], team.scratch);
  expect((await team.atTerminal(["diff", "a.json", "b.json"], "")).screen).toContain(PAIRS[0][1]);
  await team.atTerminal(["diff", "a.json", "b.json", "--out", "review.md"], "");
  expect(team.scratch.read("review.md")).toMatch(/^(?!.*Xq7).*redacted#2/s);
});
