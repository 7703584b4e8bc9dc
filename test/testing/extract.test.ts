import { cpSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";
import { connect } from "../support/mcp.ts";

/** One home for all, so that Python is started from nothing only once. */
const shared = { env: { SOARCTL_HOME: process.env.SOARCTL_HOME } };
const PARENT = "Phishing_Triage.json";

test("the pair passes check, runs the same, and is called by the repository's own name", () => {
  const scratch = new Scratch("playbooks");
  scratch.write(".soarctl-check.yaml", "version: 1\nrepositories: { soc: ., local: . }\n");
  for (const half of ["json", "py"]) {
    scratch.replace(`Phishing_Triage.${half}`, /"local(?=["/])/g, '"soc');
    cpSync(scratch.path(`Phishing_Triage.${half}`), scratch.path(`Old.${half}`));
  }
  const moved = ["score_links", "look_up_domain", "is_malicious"];
  const { code, first } = scratch.json(["extract", PARENT, ...moved, "--name", "Judge Links"], shared);
  expect([code, first]).toMatchObject([0, { path: PARENT, status: "written", calls: "soc/Judge Links", findings: [] }]);
  expect(first.tests).toContainEqual(expect.objectContaining({ line: 16, blocks: expect.arrayContaining(moved) }));
  expect(scratch.json(["check", "Judge Links.json"]).code).toBe(0);
  expect(scratch.json(["drift", PARENT]).first.status).toBe("clean");
  expect(scratch.json(["diff", "Old.json", PARENT, "--run"], shared).first.runs).toBe("same");
  scratch.replace("Judge Links.py", '"whois domain"', '"whois ip"');
  expect(scratch.json(["diff", "Old.json", PARENT, "--run"], shared).first.runs).toBe("different");
});

test("a name in use, a hand edit and a difference that only a run shows are refused, and nothing is written", () => {
  const scratch = new Scratch("playbooks");
  const refusal = (path: string, block: string, name = "Child") => {
    const before = scratch.read(path);
    const { code, first } = scratch.json(["extract", path, block, "--name", name], shared);
    expect([code, first.status, scratch.read(path)]).toEqual([1, "refused", before]);
    expect(existsSync(scratch.path("Child.py"))).toBe(false);
    return first.cause;
  };
  expect(refusal(PARENT, "close_case", "url_reputation")).toBe("name");
  scratch.replace("Phishing_Triage.py", '"category": "phishing"', '"category": "spam"');
  expect(refusal(PARENT, "close_case")).toBe("drift");

  const code = 'phantom.comment(container=container, comment=str("first" in globals()))\n';
  const blocks = { first: { type: "format", template: "x", next: "second" }, second: { type: "code", code } };
  scratch.write("Odd.yaml", JSON.stringify({ start: "first", blocks }).replace('\\"first\\"', '\\"fir\\" + \\"st\\"'));
  scratch.run(["new", "Odd.yaml"]);
  expect(refusal("Odd.json", "second")).toBe("runs");
  expect(scratch.run(["extract", "Odd.json", "second", "--name", "../Child"], shared).code).toBe(2);
});

test("a warning about the rows that a moved block reads stays at the call, and none is made up there", () => {
  const scratch = new Scratch();
  const url = "scan:action_result.parameter.url";
  const action = (from: string) => ({ type: "action", action: "look up", asset: "intel", parameters: { url: from } });
  const rulesAfter = (name: string, last: object) => {
    const judge = { type: "decision", branches: [{ if: "scan:action_result.data.*.score > 5", next: "last" }] };
    const blocks = { scan: { ...action("artifact:*.cef.url"), next: "judge" }, judge, last };
    scratch.write(`${name}.yaml`, JSON.stringify({ start: "scan", blocks }));
    scratch.run(["new", `${name}.yaml`]);
    expect(scratch.json(["extract", `${name}.json`, "last", "--name", `${name}_Child`], shared).code).toBe(0);
    return scratch.json(["check", `${name}.json`]).first.findings.map(({ rule, block }: any) => `${rule} ${block}`);
  };
  expect(rulesAfter("Acts", action(url))).toContain("decision-as-filter playbook_acts_child_1");
  const shows = { type: "format", template: "{0}", parameters: [url] };
  expect(String(rulesAfter("Shows", shows))).not.toContain("decision-as-filter");
  expect(scratch.read("Shows.json")).toContain("soarctl-ignore decision-as-filter: this call only hands over");
});

test("an assistant gets it with the toolset, and a dry run writes nothing", async () => {
  const scratch = new Scratch("playbooks");
  const { call } = await connect(scratch.root, ["--workspace", ".", "--toolsets", "repository"]);
  const { text } = await call("playbook_extract", {
    path: PARENT,
    blocks: ["close_case"],
    name: "Close",
    dry_run: true,
  });
  expect(text).toContain("Close.json: not written (dry run)");
  expect(existsSync(scratch.path("Close.json"))).toBe(false);
});
