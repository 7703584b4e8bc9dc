import fc from "fast-check";
import { expect, test } from "vitest";
import { fits, mismatches, mistakesInPattern } from "../../src/testing/match.ts";
import { laidOver } from "../../src/testing/test-file.ts";

test.each<[pattern: unknown, fitting: unknown[], others: unknown[]]>([
  [5, [5], ["5", [5], null, undefined]],
  ["", [""], [null, [], {}]],
  [null, [null, undefined], ["", 0, false, []]],
  [{ a: 1, b: null }, [{ a: 1, c: 2 }], [{ a: 2 }, { a: 1, b: 0 }, [1], null]],
  [{ constructor: null }, [{}], [{ constructor: 1 }]],
  [{}, [{}], [{ a: 1 }, [], "", null]],
  [[1, { a: 1 }], [[1, { a: 1, b: 2 }]], [[1], [{ a: 1 }, 1], [1, { a: 1 }, 2]]],
  [{ $contains: "b" }, ["abc", ["a", "b"]], ["B", ["abc"], { b: 1 }, null]],
  [{ $contains: ["a", "a"] }, [["a", "b", "a"]], [["a", "b"]]],
  [{ $matches: "(?i)^inc-\\d+$" }, ["INC-7"], ["INC-", ["INC-7"], null]],
  [{ $unordered: [{ a: 1 }, { a: 1, b: 2 }] }, [[{ a: 1, b: 2 }, { a: 1 }]], [[{ a: 1 }, { a: 1 }], [{ a: 1, b: 2 }]]],
  [{ $count: 2 }, [[1, 2], { a: 1, b: 2 }], ["ab", [1], null]],
  [{ $exactly: { a: { $b: 1 } } }, [{ a: { $b: 1 } }], [{ a: { $b: 1, c: 2 } }, { a: { $b: 1 }, c: null }]],
  [{ $not: { $contains: "None" }, $matches: "." }, ["Ann"], ["To: None", ""]],
])("%j", (pattern, fitting, others) => {
  expect(mistakesInPattern(pattern)).toEqual([]);
  expect([...fitting, ...others].filter((value) => fits(value, pattern))).toEqual(fitting);
});

test("a mismatch is placed at the innermost value", () => {
  const [only, ...others] = mismatches({ a: [{ b: 1, c: 2 }] }, { a: [{ b: 1, c: "2" }] });
  expect([only.at, only.expected(), only.got, others]).toEqual([["a", 0, "c"], '"2"', 2, []]);
});

test.each([
  [{ a: { $contain: 1 } }, 'Did you mean "$contains"?'],
  [{ $matches: "(" }, "cannot be matched"],
  [{ $contains: "" }, "Everything contains this"],
  [{ $not: { $count: "2" } }, "a whole number"],
])("%j is a mistake", (pattern, message) => {
  expect(mistakesInPattern(pattern)).toEqual([{ path: expect.any(Array), message: expect.stringContaining(message) }]);
});

test("$unordered finds a pairing whenever there is one", () => {
  const rows = fc.array(fc.dictionary(fc.constantFrom("a", "b", "c"), fc.constant(1), { minKeys: 1 }), {
    maxLength: 4,
  });
  const canPair = ([first, ...rest]: object[], items: object[]): boolean =>
    first ? items.some((item, at) => fits(item, first) && canPair(rest, items.toSpliced(at, 1))) : items.length === 0;
  const agrees = fc.property(
    rows,
    rows,
    (wanted, items) => fits(items, { $unordered: wanted }) === canPair(wanted, items),
  );
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});

test("a test's scenario is laid over its file's", () => {
  const shared = {
    container: { name: "A", severity: "low" },
    artifacts: [{ id: 1 }],
    mocks: { a: { message: "a" }, b: { message: "b" } },
    http: [{ url: "/a", status: 200 }, { url: "/b" }],
  };
  const own = { container: { severity: "high" }, artifacts: [], mocks: { a: {} }, http: [{ url: "/a", status: 500 }] };
  expect(laidOver(own, shared)).toEqual({
    container: { name: "A", severity: "high" },
    artifacts: [],
    mocks: { a: {}, b: { message: "b" } },
    http: [{ url: "/a", status: 500 }, { url: "/b" }],
  });
});

test("$exactly points at the smallest parts that differ", () => {
  const found = mismatches([{ to: "a", body: "x", cc: [1] }], { $exactly: [{ to: "a", body: "y", cc: [1, 2] }] });
  expect([...found].map(({ at, expected, got }) => [at, expected(), got])).toEqual([
    [[0, "body"], 'exactly "y"', "x"],
    [[0, "cc"], "exactly [1, 2]", [1]],
  ]);
});
