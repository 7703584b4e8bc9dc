import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

/** Runs the built CLI with a fault planted where it prints its result. */
function crash(fault: string, env?: object) {
  const scratch = new Scratch("playbooks");
  scratch.write("fault.cjs", `const boom = () => { throw new TypeError("boom"); }; process.stdout.write = ${fault};`);
  return scratch.run(["show", "Phishing_Triage.json"], { env: { NODE_OPTIONS: "--require ./fault.cjs", ...env } });
}

test.each([
  ["in a command", "boom"],
  ["in a callback", "() => setImmediate(boom)"],
  ["in a promise that nothing awaits", "() => Promise.resolve().then(boom)"],
])("a crash %s exits with 70, and says whose bug it is", (_name, fault) => {
  const { code, stderr } = crash(fault);
  expect(code).toBe(70);
  expect(stderr).toMatch(/^soarctl: unexpected failure: boom. This is a bug in soarctl.*\n.*SOARCTL_DEBUG=1.*\n$/);
});

test("SOARCTL_DEBUG names the line of the source", () => {
  expect(crash("boom", { SOARCTL_DEBUG: "1" }).stderr).toMatch(/src.cli.output\.ts:\d+/);
});

test("a file that cannot be written is bad input", () => {
  const { code, stderr } = new Scratch("playbooks").run([
    "pack",
    "Phishing_Triage.json",
    "--out",
    "Phishing_Triage.py/x",
  ]);
  expect([code, stderr]).toEqual([2, expect.not.stringContaining("bug")]);
});
