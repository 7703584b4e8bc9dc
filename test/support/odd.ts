// Good input with one thing wrong, for tests that look for crashes.
import fc from "fast-check";
import { setAt } from "../../src/diff/values.ts";
import { UserError } from "../../src/platform/errors.ts";

/** `FUZZ=20` tries twenty times as much. */
export const ROUNDS = Number(process.env.FUZZ ?? 1);
export const FUZZING = { timeout: 60_000 * ROUNDS };

export const ODD = [null, undefined, "", 0, true, [], {}, [null], "a:b", "2", "constructor", "é\n\"'\\", -1.5];

const pathsIn = (value: any): string[][] =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, part]) => [
    [key],
    ...pathsIn(part).map((path) => [key, ...path]),
  ]);

/** A copy with one value replaced by an odd one. */
export const damaged = (original: any, odd: unknown[] = ODD) =>
  fc.tuple(fc.constantFrom(...pathsIn(original)), fc.constantFrom(...odd)).map(([path, value]) => {
    const copy = structuredClone(original);
    setAt(copy, path, structuredClone(value));
    return copy;
  });

/** Undefined if it is refused with a message. Any other error is a crash. */
export function unlessRefused(work: () => any) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}
