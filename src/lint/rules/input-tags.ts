import type { Rule } from "../rule.ts";

export const inputTags: Rule = {
  name: "input-tags",
  summary: "An input playbook has no tags.",
  why: "Dispatch playbooks choose their children by tag.",
  *check({ playbook: { coa, tags } }) {
    if (coa.playbook_type === "data" && !tags?.length)
      yield {
        message: "this input playbook has no tags; tag it with its app and its purpose",
        at: { jsonPath: ["tags"] },
      };
  },
};
