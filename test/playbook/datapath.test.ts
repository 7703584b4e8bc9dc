import fc from "fast-check";
import { expect, test } from "vitest";
import { lookAlike, misspellingOf } from "../../src/lint/datapath-spelling.ts";
import { blocksNamedBy, parseDatapath, printDatapath, renameInDatapath, stepsOf } from "../../src/playbook/datapath.ts";
import { ROUNDS } from "../support/odd.ts";

test.each([
  ["artifact:*.cef.url", ["*", "cef", "url"]],
  ["ask:action_result.summary.responses.0", ["summary", "responses", 0]],
  ["note:formatted_data", []],
  ["work:custom_function:total", ["total"]],
  ["filtered-data:keep:condition_2:child:playbook_output:rows.007", ["rows", "007"]],
])("%s is read to steps and printed back", (text, steps) => {
  const datapath = parseDatapath(text);
  expect([stepsOf(datapath), printDatapath(datapath)]).toEqual([steps, text]);
});

test("any datapath means the same when it is printed or renamed, and any correction of one is a datapath", () => {
  const start = fc.constantFrom("", "a:", "filtered-data:a:condition_1:", "filtered-data:b:condition_02:a:");
  const keywords =
    "artifact container playbook_input action_result custom_function custom_function_result formatted_data";
  const rest = fc.array(fc.constantFrom(..."a : . * *. cef. data 0 [0] {x} é $& constructor".split(" "), " ", "\n"));
  const meaning = (text: string) => ({ ...parseDatapath(text), text: undefined });
  let datapaths = 0;
  const mark = fc.constantFrom(":", ".");
  const property = fc.property(start, fc.constantFrom(...keywords.split(" ")), mark, rest, (...parts) => {
    const text = parts.flat().join("");
    const datapath = parseDatapath(text);
    const { meant } = (datapath ? misspellingOf(datapath) : lookAlike(text, (name) => name === "a")) ?? {};
    if (meant !== undefined) expect(parseDatapath(meant), meant).toBeDefined();
    if (!datapath) return;
    datapaths += 1;
    expect(meaning(printDatapath(datapath))).toEqual(meaning(text));
    const renamed = renameInDatapath(text, new Map([["a", "z"]]));
    expect(blocksNamedBy(parseDatapath(renamed))).not.toContain("a");
    expect(meaning(renameInDatapath(renamed, new Map([["z", "a"]])))).toEqual(meaning(text));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 * ROUNDS });
  expect(datapaths).toBeGreaterThan(300);
});
