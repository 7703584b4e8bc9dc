import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const categoryCase: Rule = {
  name: "category-case",
  summary: "A playbook's category is not in Title Case.",
  why: "Categories that differ in case are listed apart.",
  *check({ playbook }) {
    const category = playbook.category ?? "";
    if (category === "" || /(^|\s)\p{Ll}/u.test(category))
      yield {
        message: `the category ${quoted(category)} is not in Title Case; start each word with a capital`,
        at: { jsonPath: ["category"] },
      };
  },
};
