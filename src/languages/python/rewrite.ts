import type { Node } from "./tree.ts";

/** Other text for a range of some code. */
export interface Replacement {
  from: number;
  to: number;
  text: string;
}

/** Everything outside the ranges keeps its bytes. Of two that overlap, the first counts. */
export function rewritten(code: string, replacements: Replacement[]): string {
  let [result, done] = ["", 0];
  for (const { from, to, text } of replacements.toSorted((a, b) => a.from - b.from)) {
    if (from < done) continue;
    result += code.slice(done, from) + text;
    done = to;
  }
  return result + code.slice(done);
}

/** A string literal with another value, in the same quotes where they can hold it. */
export function withValue({ from, to, text }: Node, value: string): Replacement {
  const escaped = JSON.stringify(value);
  const keepsSingleQuotes = text.endsWith("'") && !/['\\]/.test(escaped);
  return { from, to, text: keepsSingleQuotes ? `'${value}'` : escaped };
}
