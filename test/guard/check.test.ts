import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

const STRICT = ["guard", "check", "--profile", "strict", "--index", "main", "--index", "WinEventLog"];

test("a good search exits 0, unless the job starts too early", () => {
  const scratch = new Scratch();
  expect(scratch.run([...STRICT, "--", "index=wineventlog | head 1"])).toMatchObject({ code: 0, stdout: "pass\n" });
  expect(scratch.run([...STRICT, "--earliest", "-45d", "--", "index=main"]).code).toBe(1);
});

test.each(["", "--help", 'index=main "open'])("%j is refused, not a usage error", (text) => {
  expect(new Scratch().run([...STRICT, "--", text]).code).toBe(1);
});

test("every reason has its place and a way out", () => {
  const { code, stdout } = new Scratch().run([...STRICT, "-"], { input: "\ufeffindex=hr\r\n  | delete" });
  expect([code, ...stdout.trimEnd().split("\n")]).toEqual([
    1,
    '1:1: Index "hr" is out of scope.',
    "    index=hr",
    "    Search main, wineventlog.",
    "2:5: delete deletes data.",
    "    delete",
    "    Remove it; searches here may only read.",
    "refused for 2 reasons",
  ]);
});

test("audit-only passes, and says what strict would refuse", () => {
  const { code, result } = new Scratch().json(["guard", "check", "--profile", "audit-only", "index=main | delete"]);
  expect([code, result]).toMatchObject([0, { status: "pass", reasons: [{ column: 14 }] }]);
});

test.each([
  ["spl: {max_event: 5}\nroles: {analyst: {}}", 'spl: there is no key "max_event". Did you mean "max_events"?'],
  ["spl: {earliest_floor: a month}\nroles: {analyst: {}}", "spl.earliest_floor: expected a time"],
  ["principals: {dana: admin}\nroles: {analyst: {}}", 'principals.dana: there is no role "admin"'],
  ["version: 2", "version"],
  ["", 'there is no role "analyst"'],
])("the policy %j is an error", (policy, message) => {
  const scratch = new Scratch();
  scratch.write("policy.yaml", policy);
  const { code, stderr } = scratch.run(["guard", "check", "--policy", "policy.yaml", "index=main"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
