import fc from "fast-check";
import { expect, test } from "vitest";
import { compileQuery } from "../../src/lint/query.ts";
import { UserError } from "../../src/platform/errors.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { Scratch } from "../support/cli.ts";
import { ladder } from "../support/graphs.ts";

test("no text in any field makes a rule fail", () => {
  const scratch = new Scratch("playbooks");
  const samples = scratch.json(["check"]).result.playbooks.map(({ path }) => scratch.read(path));
  const odd = ["", "__proto__", "(", "a:b:c", "%%{0", "x:custom_function:", "{".repeat(3000), "*.".repeat(3000)];
  const edits = fc.sample(fc.tuple(fc.nat(), fc.constantFrom(...odd)), { seed: 1, numRuns: 200 });
  for (const [at, [place, text]] of edits.entries()) {
    const json = samples[at % samples.length];
    const values = [...json.matchAll(/(?<=: )".*"(?=,?$)/gm)];
    const { index, 0: old } = values[place % values.length];
    scratch.write(`odd/${at}.json`, json.slice(0, index) + JSON.stringify(text) + json.slice(index + old.length));
  }
  const findings = scratch.json(["check", "odd"]).result.playbooks.flatMap(({ findings = [] }) => findings);
  expect(findings.length).toBeGreaterThan(100);
  expect(findings.filter(({ rule }) => rule === "rule-failed")).toEqual([]);
});

test("any expression gives an answer or a plain refusal", () => {
  const graph = new Graph(ladder(6));
  const fields = fc.constantFrom("name", "assets", "data", "playbook", "1", "null", "'a'", "/a/", "[]", "x => x");
  const member = fc.constantFrom("length", "includes", "map", "split", "test", "constructor", "__proto__", "blocks");
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fields,
      fc.tuple(tie("expression"), member).map(([own, key]) => `(${own}).${key}`),
      fc.tuple(tie("expression"), member, tie("expression")).map(([own, key, given]) => `(${own}).${key}(${given})`),
      fc.tuple(tie("expression"), fc.constantFrom("+", "<", "==", "??"), tie("expression")).map((all) => all.join(" ")),
    ),
  }));
  for (const where of fc.sample(expression, { seed: 1, numRuns: 2000 })) {
    try {
      compileQuery(where, "blocks")("A", graph);
    } catch (error) {
      expect(error, where).toBeInstanceOf(UserError);
    }
  }
});

test.each([
  ["assets.some('edr')", "takes a function"],
  ["assets.includes(x => x == 'edr')", "takes a value"],
])("%s is refused, and does not just match nothing", (where, cause) => {
  expect(() => compileQuery(where, "blocks")).toThrow(cause);
});
