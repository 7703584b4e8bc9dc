import { hint } from "../../platform/hint.ts";
import type { Rule } from "../rule.ts";

export const missingHalf: Rule = {
  name: "missing-half",
  summary: "A playbook or custom function has its `.json` or its `.py`, but not both.",
  why: "SOAR loads a playbook only as a pair.",
  *checkFiles({ name, json, python, graphOnly, document }) {
    if (json === undefined) {
      yield {
        message: `${name}.json is missing, so SOAR cannot load it; restore it from git or export it again`,
        at: { pythonLine: 1 },
      };
    } else if (python === undefined && !graphOnly) {
      const remedy = document ? "restore it from git or export it again" : hint`\`soarctl compile\` writes it`;
      yield { message: `${name}.py is missing, so there is nothing to run; ${remedy}` };
    }
  },
};
