// Also writes the rule pages and their examples. After changing a rule, run this file twice with --update.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONVENTIONS } from "../../fixtures/rules/conventions.ts";
import { DATAPATHS } from "../../fixtures/rules/datapaths.ts";
import { GRAPH } from "../../fixtures/rules/graph.ts";
import { LOGIC } from "../../fixtures/rules/logic.ts";
import { compile } from "../../src/compile/compile.ts";
import { explain } from "../../src/lint/explain.ts";
import { findingLines } from "../../src/lint/formats/terminal.ts";
import { LIVE_RULES } from "../../src/lint/live/rules.ts";
import { RULES } from "../../src/lint/presets.ts";
import { RUN_RULES } from "../../src/lint/run-rules.ts";
import { PLAIN } from "../../src/platform/terminal.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { ROOT, Scratch } from "../support/cli.ts";

const CASES = { ...GRAPH, ...DATAPATHS, ...LOGIC, ...CONVENTIONS };
const NAMES = RULES.map(({ name }) => name);
const FURTHER = [...LIVE_RULES, ...RUN_RULES].map(([{ name }]) => name);

/** The findings of each rule's fixture, under the recommended preset with that rule on. */
function checkFixtures(faulty: boolean): Record<string, any[]> {
  const scratch = new Scratch();
  const files = NAMES.map((rule) => {
    const scene = CASES[rule](faulty);
    const contents = Object.entries<any>(scene.coa ? { Example: scene } : scene);
    for (const [name, content] of contents) {
      if (typeof content === "string") scratch.write(`${rule}/${name}`, content);
      else {
        scratch.write(`${rule}/${name}.json`, soarJson(content));
        scratch.write(`${rule}/${name}.py`, compile(content).python);
      }
    }
    if (rule in CONVENTIONS) scratch.write(`${rule}/.soarctl-check.yaml`, `rules: {${rule}: error}`);
    return `${rule}/${contents[0][0].replace(/\.json$/, "")}.json`;
  });
  const { playbooks } = scratch.json(["check", ...files]).result;
  return Object.fromEntries(NAMES.map((rule, at) => [rule, playbooks[at].findings]));
}

test("each rule has a file, a fixture and a page of its name", () => {
  const stems = (folder: string) =>
    readdirSync(join(ROOT, folder))
      .map((file) => file.replace(/\.\w+$/, ""))
      .sort();
  expect(stems("src/lint/rules")).toEqual(NAMES.toSorted());
  expect(Object.keys(CASES).sort()).toEqual(NAMES.toSorted());
  expect(stems("docs/rules")).toEqual(["README", ...NAMES, ...FURTHER].sort());
});

test("each faulty fixture draws its own rule alone, and the examples show that", async () => {
  const found = Object.entries(checkFixtures(true));
  expect(found.map(([, findings]) => findings.map(({ rule }) => rule).join())).toEqual(NAMES);
  const shown = found.map(([rule, [finding]]) => [
    rule,
    findingLines({ ...finding, file: finding.file.slice(rule.length + 1) }, PLAIN).join("\n"),
  ]);
  await expect(`${JSON.stringify(Object.fromEntries(shown), null, 2)}\n`).toMatchFileSnapshot(
    "../../src/lint/examples.json",
  );
});

test("the silent fixtures draw nothing", () => {
  expect(Object.values(checkFixtures(false)).flat()).toEqual([]);
});

test("the sample playbooks draw nothing", () => {
  const { code, result } = new Scratch("playbooks").json(["check"]);
  expect([code, result.playbooks.flatMap(({ findings }) => findings)]).toEqual([0, []]);
});

test("the rule pages are what --explain prints", async () => {
  for (const name of [...NAMES, ...FURTHER, "all"])
    await expect(`${explain(name)}\n`).toMatchFileSnapshot(`../../docs/rules/${name === "all" ? "README" : name}.md`);
  const scratch = new Scratch();
  expect(scratch.run(["check", "--explain", "cycle"]).stdout).toBe(`${explain("cycle")}\n`);
  expect(scratch.run(["check", "--explain", "cycles"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "cycle"?'),
  });
});
