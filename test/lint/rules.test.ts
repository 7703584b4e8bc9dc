import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { RECOMMENDED } from "../../src/lint/presets.ts";
import { Scratch } from "../support/cli.ts";

test("the good fixtures draw no finding", () => {
  const { code, result } = new Scratch("playbooks").json(["check"]);
  expect([code, result.playbooks.flatMap(({ findings }) => findings)]).toEqual([0, []]);
});

test.each(
  RECOMMENDED.filter(([{ name }]) => existsSync(`fixtures/faulty/${name}.json`)).map(([rule, severity]) => [
    rule.name,
    severity,
  ]),
)("the faulty fixture of %s draws that %s alone", (rule, severity) => {
  const { code, first } = new Scratch("faulty").json(["check", `${rule}.json`]);
  expect(first.findings).toMatchObject([{ rule, severity }]);
  expect(code).toBe(severity === "error" ? 1 : 0);
});

test("a finding prints its file, line, severity, block and rule", () => {
  const scratch = new Scratch("faulty");
  const line =
    scratch
      .read("dangling-edge.json")
      .split("\n")
      .findIndex((text) => text.includes('"targetNode": "9"')) + 1;
  expect(scratch.run(["check", "dangling-edge.py"]).stdout).toMatch(
    new RegExp(`^dangling-edge.json:${line}: error leave_comment: .* \\[dangling-edge\\]\n`),
  );
});
