import { setFlagsFromString } from "node:v8";
import { InputError } from "../../platform/errors.ts";

/** A regular expression on V8's linear-time engine, so that no pattern can hang a run. With `i` it expects lower-case text. */
export function linearPattern(source: string, flags: string): RegExp & { folds: boolean } {
  setFlagsFromString("--enable-experimental-regexp-engine");
  // That engine has no `i` flag.
  const folds = flags.includes("i");
  const folded = folds
    ? source.replace(/\\.|[^\\]+/gs, (part) => (part[0] === "\\" ? part : part.toLowerCase()))
    : source;
  try {
    return Object.assign(new RegExp(folded, `${flags.replace(/[igy]/g, "")}l`), { folds });
  } catch {
    throw new InputError(
      `/${source}/${flags} cannot be matched in linear time; leave out back-references, look-arounds, the u flag and counts above 16`,
    );
  }
}
