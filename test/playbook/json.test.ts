import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines, soarJson } from "../../src/playbook/json.ts";

test("spells JSON as Python's json.dumps does", () => {
  const value = { 2: "é\u007f😀", 10: [1e-7, -6.394884621840902e-14, 0.00005, 0.5], a: {}, B: [] };
  expect(soarJson(value)).toBe(
    '{\n    "10": [\n        1e-07,\n        -6.394884621840902e-14,\n        5e-05,\n        0.5\n    ],\n    "2": "\\u00e9\\u007f\\ud83d\\ude00",\n    "B": [],\n    "a": {}\n}',
  );
});

test("keeps numbers that JavaScript cannot tell apart, unless they changed", () => {
  const original =
    '{\n    "id": 12345678901234567891,\n    "x": 20.0,\n    "y": [\n        20,\n        20.0\n    ]\n}';
  expect(soarJson(JSON.parse(original), original)).toBe(original);
  expect(soarJson({ ...JSON.parse(original), x: 40 }, original)).toBe(original.replace('"x": 20.0', '"x": 40'));
});

test("any value survives saving and loading", () => {
  const survives = (value: unknown) => {
    expect(JSON.parse(soarJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
  };
  fc.assert(fc.property(fc.jsonValue(), survives), { seed: 1 });
});

test("finds the line of a value, or of its nearest ancestor", () => {
  const text = '{\n"a": [\n{},\n{"b\\"": "x,{"},\n3\n],\n"c": 1\n}';
  expect(jsonLines(text, [["a", 1, 'b"'], ["a", 2], ["c"], ["a", 0, "gone"], []])).toEqual([4, 5, 7, 3, 1]);
});
