// Rules that are judged without connecting to anything.
import fc from "fast-check";
import { expect, test } from "vitest";
import { isoOf, isoOfEpoch, shifted, typedTime, zonedTime } from "../../src/platform/time.ts";
import { consoleOrigin, isConsolePattern } from "../../src/sentinelone/console-url.ts";
import { parseExact, stringifyExact } from "../../src/sentinelone/json.ts";

test.each([
  ["usea1.sentinelone.net", [], "https://usea1.sentinelone.net"],
  ["HTTPS://A.SentinelOne.net:8443/dashboard?x#y", [], "https://a.sentinelone.net:8443"],
  ["s1.corp.example", ["s1.corp.example"], "https://s1.corp.example"],
  ["https://a.b.corp.example", ["*.Corp.example"], "https://a.b.corp.example"],
  ["http://127.0.0.1:9000", ["http://127.0.0.1:9000"], "http://127.0.0.1:9000"],
])("the console %s is accepted", (text, allowed, origin) => {
  expect(consoleOrigin(text, allowed, "url")).toBe(origin);
});

test.each([
  "http://a.sentinelone.net",
  "https://",
  "https://.sentinelone.net",
  "notsentinelone.net",
  "a.sentinelone.net.other.example",
  "a.sentinelone.net@other.example",
  "https://user:secret@a.sentinelone.net",
  "other.example/.sentinelone.net",
  "other.example#.sentinelone.net",
  "other.example\\.sentinelone.net",
  'a"b.sentinelone.net',
  "ftp://a.sentinelone.net",
  "http://127.0.0.1:9001",
  "s1.corp.example:8443",
  "http://s1.corp.example",
])("the console %s is refused", (text) => {
  expect(() => consoleOrigin(text, ["s1.corp.example", "http://127.0.0.1:9000"], "url")).toThrow(/^url must/);
});

test("the operator can list neither everything nor plain http off this machine", () => {
  expect(["*", "*.", "http://s1.corp.example", "a b"].filter(isConsolePattern)).toEqual([]);
});

test.each([
  ["now", "2026-03-10T12:00:00Z"],
  ["90m", "2026-03-10T10:30:00Z"],
  ["24h", "2026-03-09T12:00:00Z"],
  ["1w", "2026-03-03T12:00:00Z"],
  ["2026-03-01", "2026-03-01T00:00:00Z"],
  ["2026-03-01 09:30", "2026-03-01T09:30:00Z"],
  ["2026-03-01T09:30:00.123456789+0530", "2026-03-01T04:00:00.123Z"],
  ["2026-03-01t09:30-02", "2026-03-01T11:30:00Z"],
  ["1772323200000", "2026-03-01T00:00:00Z"],
])("%s is %s", (text, iso) => {
  expect(isoOf(new Date(typedTime(text, "time", Date.parse("2026-03-10T12:00:00Z"))))).toBe(iso);
});

test("times that could mean two things, or nothing, are refused", () => {
  for (const text of ["", "24", "1M", "03/01/2026", "2026-02-30", "2026-13-01", "2026-03-01T25:00", "1772323200"])
    expect(() => typedTime(text, "time"), text).toThrow("is not a time");
  expect(() => zonedTime("2026-03-01T09:30:00", "time")).toThrow("no zone");
});

test("months and years follow the calendar", () => {
  const none = { years: 0, months: 0, weeks: 0, days: 0, hours: 0, minutes: 0, seconds: 0 };
  const from = (iso: string, span: object, sign: 1 | -1) => shifted(iso, { ...none, ...span }, sign);
  expect(from("2024-02-29T01:00:00Z", { years: 1 }, 1)).toBe("2025-02-28T01:00:00Z");
  expect(from("2026-01-31T00:00:00Z", { months: 2, days: 1 }, -1)).toBe("2025-11-29T00:00:00Z");
  expect(from("2026-03-01T00:30:00+02:00", { months: 1 }, -1)).toBe("2026-02-01T00:30:00+02:00");
  expect(() => from("2026-01-31T00:00:00Z", { years: 1e9 }, 1)).toThrow("9999");
});

test("epoch times of any unit keep every digit", () => {
  expect(["1772323200", "1772323200001", "1772323200000000007", "42"].map(isoOfEpoch)).toEqual([
    "2026-03-01T00:00:00Z",
    "2026-03-01T00:00:00.001Z",
    "2026-03-01T00:00:00.000000007Z",
    undefined,
  ]);
});

test("long integers survive JSON, and nothing beside them changes", () => {
  const property = fc.property(
    fc.bigInt({ min: 2n ** 53n, max: 2n ** 64n }),
    fc.jsonValue(),
    fc.string(),
    (long, other, text) => {
      const beside = JSON.parse(
        JSON.stringify([`${text}:${long}`, other], (_, item) => (Math.abs(item) >= 2 ** 53 ? 0.5 : item)),
      );
      expect(parseExact(stringifyExact([long, -long, beside]))).toEqual([`${long}`, `${-long}`, beside]);
    },
  );
  fc.assert(property, { seed: 9 });
});
