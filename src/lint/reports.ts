// Reports on the places that rules look at.
import type { Snippet } from "../analysis/code.ts";
import type { Report } from "./rule.ts";
import type { Field } from "./subject.ts";

/** A report on a field. A block whose function was taken over may no longer use what its fields say. */
export function onField(
  { block, path, value }: Field,
  message: string,
  { uncertain, replacement }: { uncertain?: boolean; replacement?: string } = {},
): Report {
  const isUnused = !!block.customCode && !block.customCode.includes(value);
  return {
    message,
    block,
    at: { jsonPath: path },
    uncertain: uncertain || isUnused,
    fix: replacement === undefined || block.customCode ? undefined : { set: path, to: replacement },
  };
}

/** A report on the line of a snippet that holds an offset. */
export function inCode(snippet: Snippet, offset: number, message: string, uncertain?: boolean): Report {
  return { message, block: snippet.block, at: { snippet, line: snippet.lines.numberAt(offset) }, uncertain };
}
