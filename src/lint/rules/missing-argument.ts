import { readPython } from "../../languages/python/read.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const TAKE_TWO = ["isinstance", "issubclass", "hasattr", "getattr"];
/** Passes over the usual call, whose first argument is simple and has a comma after it. */
const IN_DOUBT = new RegExp(`\\b(${TAKE_TWO.join("|")})\\s*\\((?![\\w.]+(\\[[^[\\]]*\\]|\\([^()]*\\))*, *[\\w("'])`);

export const missingArgument: Rule = {
  name: "missing-argument",
  summary: "Custom code calls `isinstance`, or a built-in like it, without its second argument.",
  why: "The code loads, and dies with a TypeError when the line is reached.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      for (const { name, node, positional, keywords, isUnpacked } of readPython(snippet.text, IN_DOUBT).calls) {
        if (!TAKE_TWO.includes(name) || isUnpacked || positional.length + keywords.size > 1) continue;
        const missing = name.endsWith("attr") ? "attribute's name" : "type";
        yield inCode(snippet, node.from, `${quoted(name)} takes two arguments; add the ${missing}`);
      }
    }
  },
};
