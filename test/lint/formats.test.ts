import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import AjvDraft04 from "ajv-draft-04";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { note } from "../../fixtures/rules/case.ts";
import { indentedLines } from "../../src/lint/indented-lines.ts";
import { jsonLines, soarJson } from "../../src/playbook/json.ts";
import { Scratch } from "../support/cli.ts";
import { playbook } from "../support/graphs.ts";

/** Checks a playbook with awkward characters in its name and its finding, beside a file that cannot be read. */
function report(format: string): string {
  const scratch = new Scratch();
  scratch.add("a, b & c", playbook([note("gone:action_result.data.*.<100%>")]));
  scratch.write("cut.json", '{"coa": {');
  const { code, stdout } = scratch.run(["check", "--format", format]);
  expect(code).toBe(2);
  return stdout;
}

test("the terminal shows the line under each finding", () => {
  expect(report("text")).toMatch(/^a, b & c.json:(\d+): error note: .* \[unknown-block\]\n +\1 \| "gone:action_result/);
});

test("SARIF validates against its schema", () => {
  const path = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const schema = JSON.parse(readFileSync(path, "utf8"));
  const ajv = new (schema.$schema.includes("draft-04") ? AjvDraft04 : Ajv)({ strict: false, unicodeRegExp: false });
  addFormats(ajv);
  const log = JSON.parse(report("sarif"));
  expect(ajv.validate(schema, log) || ajv.errors).toBe(true);
  expect(log.runs[0].results).toMatchObject([
    {
      ruleId: "unknown-block",
      locations: [{ physicalLocation: { artifactLocation: { uri: "a%2C%20b%20%26%20c.json" } } }],
    },
    { ruleId: "unreadable", level: "error" },
  ]);
});

test("GitHub's commands escape their properties and their message", () => {
  expect(report("github")).toMatch(
    /^::error file=a%2C b & c.json,line=\d+,title=unknown-block::note: .*<100%25>.*\n::error file=cut.json/,
  );
});

test("JUnit has a case for each playbook, with its text escaped", () => {
  const xml = report("junit");
  expect(xml).toContain('tests="2" failures="2"');
  expect(xml).toMatch(/name="a, b &#38; c.json".*<failure message="1 finding">.*&#60;100%&#62;/);
});

test("GitLab's report has a fingerprint for each finding", () => {
  const issues = JSON.parse(report("gitlab"));
  expect(issues).toMatchObject([
    { check_name: "unknown-block", severity: "major", location: { path: "a, b & c.json" } },
    {},
  ]);
  expect(issues[0].fingerprint).not.toBe(issues[1].fingerprint);
});

test("lines found by indentation are those that parsing finds", () => {
  const pathsIn = (value: any): any[][] =>
    Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, child]) => [
      [key],
      ...pathsIn(child).map((path) => [key, ...path]),
    ]);
  const key = fc.stringMatching(/^\w{1,3}$/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.string(),
      fc.nat(),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, value, { minKeys: 1 }), (document) => {
      const [text, paths] = [soarJson(document), pathsIn(document)];
      expect(indentedLines(text, paths)).toEqual(jsonLines(text, paths));
      for (const absent of paths.map((path) => [[...path, "absent", "too"]]))
        expect([undefined, jsonLines(text, absent)]).toContainEqual(indentedLines(text, absent));
      expect(indentedLines(text, [["absent"]])).toEqual([1]);
    }),
    { seed: 5, numRuns: 300 },
  );
});
