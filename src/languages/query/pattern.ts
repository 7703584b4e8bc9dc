import { RE2JS } from "re2js";
import { InputError } from "../../platform/errors.ts";

/** A JavaScript regular expression on RE2, which takes linear time, so that no pattern can hang a run. */
export class Pattern {
  // A query can read a value's own properties, but not private ones.
  readonly #compiled: RE2JS;

  constructor(source: string, flags: string) {
    try {
      this.#compiled = RE2JS.compile(RE2JS.translateRegExp(new RegExp(source, flags)));
    } catch (error) {
      throw new InputError(
        `/${source}/${flags} cannot be matched in linear time (${(error as Error).message}); leave out back-references, look-arounds and counts above 1,000`,
      );
    }
  }

  /** The most work that one character of text can take. */
  get size(): number {
    return this.#compiled.programSize();
  }

  test(text: string): boolean {
    return this.#compiled.test(text);
  }
}
