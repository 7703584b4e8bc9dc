import type { Rule } from "../rule.ts";
import { templatesOf } from "../templates.ts";
import { listed } from "../wording.ts";

export const unusedParameter: Rule = {
  name: "unused-parameter",
  summary: "A template has a parameter that no slot uses.",
  why: "The value is missing from the text, often because another slot's number was typed twice.",
  *check(subject) {
    for (const { block, path, slots, parameters, isRewritten, text, strayBraces } of templatesOf(subject)) {
      if (isRewritten || text === "" || strayBraces.length > 0) continue;
      const used = new Set(slots.map(({ index }) => index));
      const unused = parameters.flatMap((parameter, index) =>
        parameter === "" || used.has(index) ? [] : `{${index}}`,
      );
      if (unused.length > 0)
        yield {
          message: `the template never uses ${listed(unused)}; add the slot or remove the parameter`,
          block,
          at: { jsonPath: path },
        };
    }
  },
};
