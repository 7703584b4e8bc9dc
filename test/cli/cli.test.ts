import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadOperations } from "../../src/operations/index.ts";
import { BIN, Scratch } from "../support/cli.ts";
import { format, ladder, playbook } from "../support/graphs.ts";

test("every operation has its own name and command", async () => {
  const operations = await loadOperations();
  expect(new Set(operations.map(({ name }) => name)).size).toBe(operations.length);
  const words = operations.flatMap(({ command }) => command?.words ?? []);
  expect(new Set(words).size).toBe(words.length);
});

test.each([
  [["chek"], "check"],
  [["check", "--stirct"], "--strict"],
  [["unpack"], "paths"],
])("bad usage %j exits 2 and helps", (args, hint) => {
  expect(new Scratch().run(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(hint) });
});

test("control characters in a playbook do not reach the terminal", () => {
  const scratch = new Scratch();
  scratch.add("a", playbook([format("note", "\u001b[2J\u009b")]));
  expect(scratch.run(["show", "a.json"]).stdout).toContain("\\u001b[2J\\u009b");
  expect(scratch.run(["show", "a.json", "--json"]).stdout).toContain("\\u001b[2J\\u009b");
});

test("long output reaches a slow reader whole, and a reader that leaves is no crash", async () => {
  const scratch = new Scratch();
  scratch.add("big", ladder(3000));
  const start = () => spawn(process.execPath, [BIN, "show", "big.json", "--json"], { cwd: scratch.root });

  const slow = start();
  await once(slow.stdout, "readable");
  await setTimeout(200);
  expect(JSON.parse(Buffer.concat(await slow.stdout.toArray()).toString()).blocks).toHaveLength(3002);

  const leaving = start();
  leaving.stdout.once("data", () => leaving.stdout.destroy());
  const [stderr, [code]] = await Promise.all([leaving.stderr.toArray(), once(leaving, "exit")]);
  expect([code, stderr]).toEqual([0, []]);
});
