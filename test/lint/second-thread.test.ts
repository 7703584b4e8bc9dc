import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { note } from "../../fixtures/rules/case.ts";
import { compile } from "../../src/compile/compile.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { BIN, Scratch } from "../support/cli.ts";
import { child, code, ladder, playbook } from "../support/graphs.ts";

test("a folder that is large enough for two threads gives what its files give one by one", () => {
  const scratch = new Scratch();
  const kinds = [
    ladder(60),
    playbook([note("gone:action_result.message")]),
    playbook([code("work", [], [], "    phantom.debug(missing)\n")]),
    playbook([child("call", "P1000", {}), child("other", "Absent", {})]),
  ].map((graph) => [soarJson(graph), compile(graph).python]);
  const files = Array.from({ length: 600 }, (_, at) => {
    const [json, python] = kinds[at % kinds.length];
    scratch.write(`P${1000 + at}.json`, at === 590 ? json.slice(0, 500) : json);
    scratch.write(`P${1000 + at}.py`, python);
    return `P${1000 + at}.json`;
  });
  scratch.write(".soarctl-check.yaml", "rules: {undefined-name: warning}");
  scratch.run(["check", "--update-baseline", "P1597.json"]);

  const [shared, alone] = [[], files].map((paths) => scratch.json(["check", "--strict", ...paths]));
  expect(shared.result).toEqual(alone.result);
  expect(shared.code).toBe(2);
  expect(shared.result.playbooks.at(-3)).toMatchObject({ status: "pass", known: 1 });
});

// The first thread makes up for a broken second one, so the test above would not notice.
test("the second thread checks what the first has not taken", async () => {
  const scratch = new Scratch();
  const listed = ["A.json", "B.json", "C.json"];
  const workerData = { root: scratch.path("."), options: { paths: [] }, listed, claims: Int8Array.of(1, 1, 0) };
  for (const name of "ABC") scratch.add(name, ladder(6));
  const worker = new Worker(`require(${JSON.stringify(BIN)})("./check-thread.js")`, { eval: true, workerData });
  expect(await once(worker, "message")).toEqual([[{ path: "C.json", name: "C", status: "pass", findings: [] }]]);
});
