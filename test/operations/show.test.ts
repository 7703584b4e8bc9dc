import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

test("shows the summary, ports, blocks and labelled edges", () => {
  const scratch = new Scratch("playbooks");
  expect(scratch.run(["show", "Url_Reputation.py"]).stdout).toMatch(
    /Inputs\n {2}url[\s\S]*verdict +judge_scores:custom_function:verdict[\s\S]*submit_url +action +detonate url on sandbox/,
  );
  expect(scratch.json(["show", "Phishing_Triage.json"]).result.edges).toContainEqual({
    from: "is_malicious",
    to: "close_case",
    branches: ["harmless"],
  });
});

test("shows the Python that runs for one block, and suggests a mistyped name", () => {
  const scratch = new Scratch("faulty");
  const { stdout } = scratch.run(["show", "drift.json", "--block", "isolate_host"]);
  expect(stdout).toMatch(/^def isolate_host[\s\S]*edr_test[\s\S]*return\n$/);
  expect(stdout.match(/^def /gm)).toHaveLength(1);
  expect(scratch.run(["show", "drift.json", "--block", "isolate_hots"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "isolate_host"?'),
  });
});
