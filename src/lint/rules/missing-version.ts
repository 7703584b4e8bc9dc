import type { Rule } from "../rule.ts";

const EXAMPLES = { python_version: '"3"', version: '"6.4.1.361"' };

export const missingVersion: Rule = {
  name: "missing-version",
  summary: "A playbook does not say which SOAR or Python version it is for.",
  why: "SOAR accepts the import but keeps the playbook as a draft, which cannot be made active.",
  *check({ playbook: { coa } }) {
    for (const field of ["python_version", "version"] as const) {
      if (coa[field]) continue;
      yield {
        message: `\`coa.${field}\` is missing, so SOAR imports this playbook as a draft; add it as your other playbooks have it, such as ${EXAMPLES[field]}`,
        at: { jsonPath: ["coa"] },
      };
    }
  },
};
