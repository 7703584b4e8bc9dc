// Git merges one file at a time, and a custom function's header follows from its `.json`, so each half needs the other.
import { posix } from "node:path";
import { MARKER } from "../../author/functions/header.ts";
import { eachOf, type Three } from "../../diff/merge/conflict.ts";
import { InputError } from "../../platform/errors.ts";
import { parseDocument } from "../../playbook/parse.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { mergeFunctionPairs } from "./merge.ts";

/** The merged text of the half at `path`. Undefined if it is no half of a function, or if the pair has a conflict. */
export function mergeFunctionHalf(
  path: string,
  texts: Three<string>,
  otherHalf: (version: keyof Three<string>) => string,
): string | undefined {
  const half = /\.py$/i.test(path) ? "python" : "json";
  if (!texts.ours.includes(half === "json" ? '"custom_function_id"' : MARKER.trim())) return undefined;
  const sides = eachOf(texts, (text, version) => {
    const [json, python] = half === "json" ? [text, otherHalf(version)] : [otherHalf(version), text];
    const parsed = parseDocument(json, path);
    if (parsed.kind !== "function" || !python) throw new InputError(`${path}: is not half of a custom function.`);
    return { name: posix.basename(withoutExtension(path)), json, python, document: parsed.document };
  });
  const { text, conflicts } = mergeFunctionPairs(sides, new Map());
  return conflicts.length === 0 ? text[half] : undefined;
}
