import type { Rule } from "../rule.ts";

export const playbookNotes: Rule = {
  name: "playbook-notes",
  summary: "A playbook has no notes.",
  why: "The notes tell whoever adopts a playbook what it needs and what it changes.",
  *check({ playbook }) {
    if (!playbook.coa.data.notes?.trim())
      yield {
        message: "there are no notes; list the playbook's inputs, outputs and apps",
        at: { jsonPath: ["coa", "data", "notes"] },
      };
  },
};
