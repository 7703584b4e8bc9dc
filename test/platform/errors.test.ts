import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { describeError, exitCodeOf, InputError, OutsideError } from "../../src/platform/errors.ts";

test("an error that the user can act on has its own exit code", () => {
  expect([new InputError("bad"), new OutsideError("down")].map(exitCodeOf)).toEqual([2, 3]);
});

test("what the operating system refuses is bad input", async () => {
  const missing = await readFile("no/such/file").catch((error) => error);
  const rare = Object.assign(new Error("EIO: i/o error, read"), { code: "EIO", syscall: "read" });
  expect([missing, rare].map(exitCodeOf)).toEqual([2, 2]);
  expect([missing, rare].map(describeError)).toEqual(["no/such/file: no such file or folder", "EIO: i/o error, read"]);
});

test.each([new TypeError("x is not a function"), "thrown text", undefined])("anything else is our bug: %s", (error) => {
  expect(exitCodeOf(error)).toBe(70);
  expect(describeError(error)).toContain("a bug in soarctl");
});
