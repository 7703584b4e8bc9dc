import { firstCodeOffset } from "../../languages/python/outline.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";

export const globalCode: Rule = {
  name: "global-code",
  summary: "A playbook has global custom code.",
  why: "It is out of sight on the canvas, and its variables are not shared between SOAR's runners.",
  *check({ code }) {
    for (const snippet of code.snippets) {
      const offset = firstCodeOffset(snippet.text);
      if ("jsonPath" in snippet.source && snippet.source.jsonPath.includes("globalCustomCode") && offset >= 0)
        yield inCode(snippet, offset, "there is global custom code; move it into a code block or a custom function");
    }
  },
};
