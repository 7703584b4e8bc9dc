// Python as it is while somebody is still typing it, through all that reads facts from it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { callsOf } from "../../src/analysis/calls.ts";
import { mentionsIn } from "../../src/analysis/mentions.ts";
import { functionFromPython } from "../../src/author/functions/spec.ts";
import { compile } from "../../src/compile/compile.ts";
import { diffVersions } from "../../src/diff/diff.ts";
import { lint } from "../../src/lint/lint.ts";
import { RULES } from "../../src/lint/presets.ts";
import { table } from "../../src/platform/terminal.ts";
import { parseDocument } from "../../src/playbook/parse.ts";
import { classicGraphOf } from "../../src/project/classic.ts";
import { blockFunctionsOf } from "../../src/run/program.ts";
import { renderTemplate } from "../../src/run/soar/django-template.ts";
import { looksLikeSpec } from "../../src/sources/spec-files.ts";
import { usesIn } from "../../src/testing/generate/scenarios/code-uses.ts";
import { fixture } from "../support/cli.ts";
import { FUZZING, ROUNDS, unlessRefused } from "../support/odd.ts";

const [PLAYBOOK, CLASSIC, FUNCTION] = [
  "playbooks/Host_Isolation",
  "classic/Close_Duplicates",
  "playbooks/custom_functions/defang_url",
].map((stem): any => {
  const [json, python] = [fixture(`${stem}.json`), fixture(`${stem}.py`)];
  return {
    name: stem.split("/").at(-1),
    jsonPath: "a.json",
    pythonPath: "a.py",
    json,
    python,
    ...parseDocument(json, stem),
  };
});

/** Gives the rules that found something. */
function readAll(before: any, changes: object): string[] {
  const files = { ...before, ...changes };
  const { name, python, kind } = files;
  callsOf(files.playbook, python);
  mentionsIn([python]);
  usesIn({
    kind: kind === "function" ? kind : "playbook",
    name,
    file: "a.py",
    python,
    functions: blockFunctionsOf(python),
  });
  diffVersions(before, files);
  if (kind === "classic") classicGraphOf(files.document, python);
  if (kind === "function") unlessRefused(() => functionFromPython(name, python));
  const findings = lint(
    files,
    RULES.map((rule) => [rule, "error"]),
  );
  expect(findings.filter(({ rule }) => rule === "rule-failed")).toEqual([]);
  return findings.map(({ rule }) => rule);
}

const ACTION = compile(PLAYBOOK.playbook).sections.find(
  ({ block, role }) => role === "block" && block?.type === "action",
);

function readTakenOver(customCode: string): string[] {
  const playbook = structuredClone(PLAYBOOK.playbook);
  playbook.coa.data.nodes[ACTION.block.id].customCode = customCode;
  return readAll(PLAYBOOK, { playbook, json: JSON.stringify(playbook), python: compile(playbook).python });
}

test("no slip in Python crashes what reads it", FUZZING, () => {
  const pieces = ["", "\n", ...`( ) [ ] { , : = . * ** " f"{ \\ @ if lambda def None [] () x "__proto__"`.split(" ")];
  const slips = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...pieces)), { minLength: 1, maxLength: 3 });
  const found = new Set<string>();
  const property = fc.property(
    fc.constantFrom(PLAYBOOK, CLASSIC, FUNCTION, ACTION),
    fc.noBias(slips),
    (source, made) => {
      const python = made.reduce((text, [place, piece]) => {
        const words = [...text.matchAll(/#.*|\w+|"[^"\n]*"|\S/g)];
        const { index, 0: word } = words[place % words.length];
        return text.slice(0, index) + piece + text.slice(index + word.length);
      }, source.python ?? source.text);
      for (const rule of source === ACTION ? readTakenOver(python) : readAll(source, { python })) found.add(rule);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 * ROUNDS });
  expect([...found]).toEqual(expect.arrayContaining(["python-syntax", "drift", "taken-over-code"]));
});

test("a chain of calls too long for the parser counts as code that may start anything", () => {
  const python = `def f():\n    x = phantom${".b()".repeat(6000)}\n    return x\n`;
  expect(callsOf(undefined, python).computed).toBe(true);
});

// Work that grew with the square of the text would take minutes here.
test("a long run of blanks is read once", () => {
  const spaces = " ".repeat(300_000);
  const lines = `    x = 1${spaces}\n${spaces}\n`;
  expect(readTakenOver(ACTION.text.replace("):\n", `):\n${lines}`))).not.toContain("python-syntax");
  expect(table([[`a${spaces}b`]])[0]).toHaveLength(spaces.length + 2);
  expect(looksLikeSpec(`${spaces}\n`.repeat(2) + "\n".repeat(300_000))).toBe(false);
  expect(() => renderTemplate(`{%${spaces}a${spaces}b %}`, {})).toThrow();
});
