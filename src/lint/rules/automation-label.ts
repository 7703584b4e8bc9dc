import type { Rule } from "../rule.ts";
import { listed } from "../wording.ts";

export const automationLabel: Rule = {
  name: "automation-label",
  summary: "An automation playbook's label is not `*`.",
  why: "Labels differ between instances, and a playbook cannot be imported with one that does not exist.",
  *check({ playbook: { coa, labels } }) {
    if (coa.playbook_type === "automation" && String(labels ?? "") !== "*")
      yield {
        message: `the playbook runs on ${listed((labels ?? []).map(String)) || "no label"}; set its label to \`*\``,
        at: { jsonPath: ["labels"] },
      };
  },
};
