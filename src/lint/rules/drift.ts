import { describeDifferences } from "../../compile/describe-drift.ts";
import { hint } from "../../platform/hint.ts";
import type { Rule } from "../rule.ts";

export const drift: Rule = {
  name: "drift",
  summary: "The Python is not what the graph gives.",
  why: "SOAR runs the Python, reviewers read the graph, and the editor's next save silently replaces the Python with the graph's.",
  *check({ drift }) {
    if (drift?.status !== "drift") return;
    const remedy =
      drift.seal === "holds"
        ? hint`if the graph was edited, run \`soarctl compile\``
        : hint`keep the Python with \`soarctl drift --adopt\`, or the graph with \`soarctl compile --force\``;
    for (const { message, messageWithoutValues, section, line, isWording } of describeDifferences(drift.differences)) {
      yield {
        message: `${message}; ${remedy}`,
        messageWithoutValues: `${messageWithoutValues}; ${remedy}`,
        block: section?.block,
        at: { pythonLine: line },
        atMost: isWording ? "warning" : undefined,
      };
    }
  },
};
