import { inCode } from "../code.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const WITH_ONE_ARGUMENT = /\b(isinstance|issubclass|hasattr|getattr)\((?:[^(),*]|\([^()]{0,200}\)){0,200}\)/g;

export const missingArgument: Rule = {
  name: "missing-argument",
  summary: "Custom code calls `isinstance`, or a built-in like it, without its second argument.",
  why: "The code loads, and dies with a TypeError when the line is reached.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      for (const { 1: name = "", index } of snippet.bare.matchAll(WITH_ONE_ARGUMENT)) {
        if (snippet.bare[index - 1] === ".") continue;
        const missing = name.endsWith("attr") ? "attribute's name" : "type";
        yield inCode(snippet, index, `${quoted(name)} takes two arguments; add the ${missing}`);
      }
    }
  },
};
