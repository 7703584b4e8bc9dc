import fc from "fast-check";
import { expect, test } from "vitest";
import { splitAtFunctions, topLevelStatements } from "../../src/languages/python/outline.ts";
import { readPython, usesName } from "../../src/languages/python/read.ts";
import { rewritten, withValue } from "../../src/languages/python/rewrite.ts";
import { stringValue } from "../../src/languages/python/strings.ts";

const CODE = `
    import os.path as paths, re  # skip(1)
    from a.b import (c as d, e)
    def helper(first, second=None, *rest, **more):
        return first.strip().lower()
    total = tools.add(1, [2], key='x', **more)
`;

test("calls come with their arguments and ranges, even in indented code", () => {
  const { calls } = readPython(CODE);
  expect(calls.map(({ name }) => name)).toEqual(["", "first.strip", "tools.add"]);
  const { node, positional, keywords, isUnpacked } = calls[2];
  expect(CODE.slice(node.from, node.to)).toBe("tools.add(1, [2], key='x', **more)");
  expect([positional.map(({ text }) => text), stringValue(keywords.get("key")), isUnpacked]).toEqual([
    ["1", "[2]"],
    "x",
    true,
  ]);
});

test("imports, definitions and names are told apart", () => {
  const { imports, definitions, names } = readPython(CODE);
  expect(imports.map(({ module, member, alias }) => [module, member, alias])).toEqual([
    ["os.path", undefined, "paths"],
    ["re", undefined, undefined],
    ["a.b", "c", "d"],
    ["a.b", "e", undefined],
  ]);
  expect(definitions.map(({ name, parameters }) => [name.text, ...parameters])).toEqual([
    ["helper", "first", "second", "rest", "more"],
  ]);
  expect(names.slice(4).map(({ dotted }) => dotted)).toEqual(["first.strip", "total", "tools.add", "more"]);
});

test.each([
  ["total = 1", true],
  ["print(total)", true],
  ["# total = 1", false],
  ['text = """\ntotal = 1\n"""', false],
  ["f(total=1).total", false],
])("whether `%s` uses the variable total", (code, uses) => {
  expect(usesName(code, "total")).toBe(uses);
});

test.each([
  [String.raw`"a\n\x41\u00e9\101\d"`, "a\nAéA\\d"],
  [String.raw`r'a\n'`, "a\\n"],
  [`"""a"b""" 'c'`, 'a"bc'],
  ['f"{{a}}"', "{a}"],
  ['f"{a}"', undefined],
  [String.raw`f"\x7b\x7b"`, "{{"],
  ['"""a\r\nb\\\r\nc"""', "a\nbc"],
  [String.raw`"\N{BULLET}"`, undefined],
  [String.raw`"\\N{BULLET}"`, "\\N{BULLET}"],
])("the value of %s", (literal, value) => {
  expect(stringValue(readPython(`x = ${literal}`).names[0].value)).toBe(value);
});

test("any value that is written into a string is read back", () => {
  const literalIn = (code: string) => readPython(code).names[0].value;
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.constantFrom("x = 'a'", 'x = r"a"'), (value, code) => {
      expect(stringValue(literalIn(rewritten(code, [withValue(literalIn(code), value)])))).toBe(value);
    }),
    { seed: 1 },
  );
});

test("any text can be read, and its pieces join up again", () => {
  const parts = fc.constantFrom(...'def f(|):|\n|    |@|x|.|=|(|)|[|]|,|\'|"""|f"{|}|#|import |from |\\'.split("|"));
  fc.assert(
    fc.property(fc.array(parts, { maxLength: 30 }), (words) => {
      const code = words.join("");
      for (const pieces of [topLevelStatements(code), splitAtFunctions(code, () => true)])
        expect(pieces.map(({ text }) => text).join("")).toBe(code);
    }),
    { seed: 1, numRuns: 500 },
  );
});
