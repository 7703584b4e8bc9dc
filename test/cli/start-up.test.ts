// What a process loads and sets, seen through a module that is loaded ahead of the built CLI.
import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";
import { code, playbook } from "../support/graphs.ts";

const SPY = `
const [vm, v8] = [require("node:vm"), require("node:v8")];
const seen = { chunks: 0, refused: 0, flags: [] };
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    seen.chunks += 1;
    if (this.cachedDataRejected !== false) seen.refused += 1;
  }
};
const set = v8.setFlagsFromString;
v8.setFlagsFromString = (flag) => (seen.flags.push(flag), set(flag));
process.on("exit", () => {
  const packages = Object.keys(require.cache).flatMap((path) => /node_modules.([^/\\\\]+)/.exec(path)?.[1] ?? []);
  require("node:fs").writeFileSync("seen.txt", JSON.stringify({ ...seen, packages: [...new Set(packages)] }));
});`;

function observe(args: string[], input?: string) {
  const scratch = new Scratch();
  scratch.add("A", playbook([code("work", [], [], "    phantom.debug(no_such_name)\n")]));
  scratch.write("spy.cjs", SPY);
  const { stdout } = scratch.run(args, { input, env: { NODE_OPTIONS: "--require ./spy.cjs" } });
  return { ...JSON.parse(scratch.read("seen.txt")), stdout };
}

test("a short command runs from bytecode, with no flag and no dependency", () => {
  const seen = observe(["drift", "A.json"]);
  expect(seen).toMatchObject({ refused: 0, flags: [], packages: [] });
  expect(seen.chunks).toBeGreaterThan(5);
});

test.each([
  ["check A.json", "--liftoff-only"],
  ["check .", "--liftoff-only"],
  ["drift .", "--no-turbo-inlining"],
])("%s sets %s once its bytecode is loaded", (words, flag) => {
  expect(observe(words.split(" "))).toMatchObject({ refused: 0, flags: expect.arrayContaining([flag]) });
});

test("a server sets no flag, and checks Python in another process", () => {
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "playbook_check", arguments: { paths: ["."] } },
  };
  const seen = observe(["mcp"], `${JSON.stringify(call)}\n`);
  expect(seen).toMatchObject({ flags: [], stdout: expect.stringContaining("undefined-name") });
  expect(seen.packages).not.toContain("@astral-sh");
});
