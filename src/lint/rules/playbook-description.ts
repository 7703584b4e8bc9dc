import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const playbookDescription: Rule<{ opening: string }> = {
  name: "playbook-description",
  summary: "A playbook has no description, or one without the team's opening phrase.",
  why: "The description is all that an analyst sees when choosing a playbook to run.",
  options: { opening: "" },
  *check({ playbook }, { opening }) {
    const description = playbook.coa.data.description?.trim();
    const at = { jsonPath: ["coa", "data", "description"] };
    if (!description) yield { message: "there is no description; say what the playbook does", at };
    else if (!description.startsWith(opening))
      yield { message: `the description does not start with ${quoted(opening)}; reword it`, at };
  },
};
