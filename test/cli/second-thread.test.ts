import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { note } from "../../fixtures/rules/case.ts";
import { compile } from "../../src/compile/compile.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { BIN, Scratch } from "../support/cli.ts";
import { child, code, ladder, playbook } from "../support/graphs.ts";

const SECRET = "Xq7vLp29sKd4";
const leaky = (password) =>
  playbook([code("work", [], [], `    password = "${password}"\n    copy = "${password}"\n`)]);

test("a folder that is large enough for two threads gives what its parts give alone", () => {
  const scratch = new Scratch();
  const parts = ["a", "b", "c"];
  const kinds = [
    ladder(40),
    playbook([note("gone:action_result.message")]),
    playbook([code("work", [], [], "    phantom.debug(missing)\n")]),
    playbook([child("call", "P1000", {}), child("other", "Absent", {})]),
    leaky(SECRET),
  ].map((graph) => [soarJson(graph), compile(graph).python]);
  for (let at = 0; at < 450; at += 1) {
    const [json, python] = kinds[at % kinds.length];
    const name = `${parts[Math.floor(at / 150)]}/P${1000 + at}`;
    scratch.write(`old/${name}.json`, json);
    scratch.write(`old/${name}.py`, python);
    scratch.write(`new/${name}.json`, at === 440 ? json.slice(0, 500) : json);
    scratch.write(`new/${name}.py`, at % 7 === 0 ? python.replace("copy = ", "kept = ") : python);
  }
  scratch.write(".soarctl-check.yaml", "{rules: {undefined-name: warning}, repositories: {local: new}}");
  scratch.run(["check", "--update-baseline", "new/c/P1447.json"]);

  const shared = (args: (part: string) => string[]) => {
    const { playbooks } = scratch.json(args("")).result;
    expect(playbooks).toEqual(parts.flatMap((part) => scratch.json(args(`/${part}`)).result.playbooks));
    return playbooks;
  };
  const checked = shared((part) => ["check", "--strict", `new${part}`]);
  expect([checked[440], checked[447]]).toMatchObject([{ status: "error" }, { status: "pass", known: 1 }]);
  for (const entries of [
    shared((part) => ["drift", `new${part}`]),
    shared((part) => ["diff", `old${part}`, `new${part}`]),
  ]) {
    expect(JSON.stringify(entries)).toContain('kept = \\"«redacted»');
    expect(JSON.stringify(entries)).not.toContain(SECRET);
  }
});

// The first thread makes up for a broken second one, so the tests above would not notice.
test("the second thread does what is not taken, and leaves what holds a secret to the first", async () => {
  const scratch = new Scratch();
  const names = Array.from({ length: 300 }, (_, at) => scratch.path(`P${1000 + at}.json`));
  const [sound, edited] = [ladder(2), leaky(SECRET)].map((graph) => [soarJson(graph), compile(graph).python]);
  for (const at of names.keys()) {
    const [json, python] = at === 298 ? edited : sound;
    scratch.write(`P${1000 + at}.json`, json);
    scratch.write(`P${1000 + at}.py`, python.replace("copy = ", "kept = "));
  }
  const call = { word: "drift", name: "playbook_drift", input: { paths: [scratch.root] }, options: {} };
  const workerData = { ...call, names, taken: Int32Array.of(297) };
  const thread = new Worker(`require(${JSON.stringify(BIN)})("./second-call.js")`, { eval: true, workerData });
  const [done] = await once(thread, "message");
  expect([...done].map(([at, { status }]) => [at, status])).toEqual([
    [297, "clean"],
    [299, "clean"],
  ]);
});
