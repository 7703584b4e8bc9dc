import { describeDifference } from "../../compile/differences.ts";
import { sealState } from "../../playbook/seal.ts";
import type { Rule } from "../rule.ts";

export const drift: Rule = {
  name: "drift",
  summary: "The Python is not what the graph gives.",
  why: "SOAR runs the Python, reviewers read the graph, and the editor's next save silently replaces the Python with the graph's.",
  *check({ drift, playbook, python = "" }) {
    if (drift?.status !== "drift") return;
    const remedy =
      sealState(playbook, python) === "holds"
        ? "run `soarctl compile`"
        : "keep the Python with `soarctl drift --adopt`, or the graph with `soarctl compile --force`";
    for (const difference of drift.differences) {
      yield {
        message: `${describeDifference(difference)}; ${remedy}`,
        messageWithoutValues: `${describeDifference(difference, { withValues: false })}; ${remedy}`,
        block: difference.section?.block,
        at: { pythonLine: difference.line },
      };
    }
  },
};
