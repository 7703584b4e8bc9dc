import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const playbookName: Rule = {
  name: "playbook-name",
  summary: "A playbook's name is not Title_Case_With_Underscores.",
  why: "Splunk's community repository requires that form.",
  *check({ name }) {
    if (!/^[A-Z0-9][A-Za-z0-9]*(_[A-Z0-9][A-Za-z0-9]*)*$/.test(name))
      yield { message: `the name ${quoted(name)} is not Title_Case_With_Underscores; rename both files` };
  },
};
