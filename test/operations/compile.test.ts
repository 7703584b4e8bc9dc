import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, Scratch } from "../support/cli.ts";

const NAMES = ["Finding_Response", "Host_Isolation", "Incident_Summary", "Phishing_Triage", "Url_Reputation"];

test("rebuilds every fixture from its graph alone", () => {
  const scratch = new Scratch("playbooks");
  for (const name of NAMES) rmSync(scratch.path(`${name}.py`));
  expect(scratch.json(["compile"]).statuses).toEqual(Object.fromEntries(NAMES.map((name) => [name, "written"])));
  for (const file of NAMES.flatMap((name) => [`${name}.py`, `${name}.json`]))
    expect(scratch.read(file)).toBe(fixture(`playbooks/${file}`));
});

test("follows an edit of the graph, shows the change, reseals and keeps unknown keys", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("Host_Isolation.json", '"edr_prod"', '"edr_new"');
  scratch.replace("Host_Isolation.json", '"blockly": false,', '"added_later": 20.0,\n    "blockly": false,');
  const { code, stdout } = scratch.run(["compile", "Host_Isolation.json"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/isolate_host\n[\s\S]*-.*edr_prod.*\n.*\+.*edr_new/)]);
  expect(scratch.read("Host_Isolation.json")).toContain('"added_later": 20.0,');
  expect(scratch.json(["compile", "Host_Isolation.py"]).first.status).toBe("unchanged");
});

test("keeps a hand edit unless forced, in place and through --out", () => {
  const scratch = new Scratch("faulty");
  for (const out of [[], ["--out", "."]]) {
    expect(scratch.json(["compile", "drift.py", ...out])).toMatchObject({
      code: 1,
      first: { status: "refused", reason: expect.stringContaining("drift --adopt") },
    });
  }
  expect(scratch.read("drift.py")).toContain("edr_test");
  expect(scratch.json(["compile", "drift.py", "--force"]).first.status).toBe("written");
  expect(scratch.read("drift.py")).toContain("edr_prod");
});

test("a stale seal on untouched Python is renewed", () => {
  const scratch = new Scratch("playbooks");
  scratch.replace("Host_Isolation.json", /"hash": "\w+"/, '"hash": "0000"');
  expect(scratch.json(["compile", "Host_Isolation.json"]).first.status).toBe("written");
  expect(scratch.read("Host_Isolation.json")).toBe(fixture("playbooks/Host_Isolation.json"));
});

test("--out replaces its own earlier output, but not an edited one or another playbook", () => {
  const scratch = new Scratch("playbooks");
  const build = (...paths: string[]) =>
    scratch.json(["compile", ...paths, "--out", "build"]).result.playbooks.map(({ status }) => status);
  expect([build("Host_Isolation.json"), build("Host_Isolation.json")]).toEqual([["written"], ["unchanged"]]);
  scratch.replace("Host_Isolation.json", '"edr_prod"', '"edr_new"');
  expect(build("Host_Isolation.json")).toEqual(["written"]);
  scratch.replace("build/Host_Isolation.py", "edr_new", "edr_mine");
  expect(build("Host_Isolation.json")).toEqual(["refused"]);
  scratch.write("other/Url_Reputation.json", scratch.read("Phishing_Triage.json"));
  expect(build("Url_Reputation.json", "other")).toEqual(["written", "refused"]);
  expect(build("other")).toEqual(["refused"]);
});

test("refuses unsafe text even when forced, and Python that it cannot judge unless forced", () => {
  const scratch = new Scratch("faulty");
  expect(scratch.json(["compile", "unsafe-text.json", "--force", "--out", "out"]).first.status).toBe("refused");
  expect(existsSync(scratch.path("out"))).toBe(false);
  expect(scratch.json(["compile", "drift-unknown.json"]).first.status).toBe("refused");
});

test("--force rebuilds Python that a merge left in conflict", () => {
  const scratch = new Scratch("playbooks");
  scratch.write("Host_Isolation.py", "<<<<<<< ours\n=======\n>>>>>>> theirs\n");
  expect(scratch.json(["compile", "Host_Isolation.json"]).code).toBe(2);
  scratch.run(["compile", "Host_Isolation.json", "--force"]);
  expect(scratch.read("Host_Isolation.py")).toBe(fixture("playbooks/Host_Isolation.py"));
});
