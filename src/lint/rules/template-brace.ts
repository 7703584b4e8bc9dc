import type { Rule } from "../rule.ts";
import { templatesOf } from "../templates.ts";
import { quoted } from "../wording.ts";

export const templateBrace: Rule = {
  name: "template-brace",
  summary: "A template has a lone brace, or a `%%` with no partner.",
  why: "Templates follow Python's `str.format`, which takes every single brace for part of a slot.",
  *check(subject) {
    for (const { block, path, text, strayBraces, isLeftOpen, isRewritten, parameters, slots } of templatesOf(subject)) {
      const at = { jsonPath: path };
      const [stray] = strayBraces;
      if (isRewritten) continue;
      // Published playbooks hold fixed JSON in templates with no parameters.
      const isFixedJson = !parameters.some(Boolean) && /^\s*[{[][\s\S]*":[\s\S]*[}\]]\s*$/.test(text);
      if (stray !== undefined && !isFixedJson) {
        const message = `the template has a brace that is no slot, at ${quoted(stray)}; write a slot as {0}, and a literal brace twice`;
        yield { message, block, at };
      }
      if (isLeftOpen && parameters.length + slots.length > 0)
        yield {
          message: "the template opens a `%%` section and never closes it; add `%%` on a line of its own",
          block,
          at,
        };
    }
  },
};
