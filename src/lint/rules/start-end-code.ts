import { firstCodeOffset } from "../../languages/python/outline.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";

export const startEndCode: Rule = {
  name: "start-end-code",
  summary: "Start or End holds custom code.",
  why: "Nothing on the canvas shows that they do.",
  *check({ code }) {
    for (const snippet of code.snippets) {
      const offset = firstCodeOffset(snippet.text);
      if ((snippet.block?.type === "start" || snippet.block?.type === "end") && offset >= 0)
        yield inCode(snippet, offset, "there is custom code here; move it into a code block");
    }
  },
};
