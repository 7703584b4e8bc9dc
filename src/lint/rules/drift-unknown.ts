import type { Rule } from "../rule.ts";

export const driftUnknown: Rule = {
  name: "drift-unknown",
  summary: "Whether the Python belongs to the graph cannot be told.",
  why: "A converted playbook, an unknown block type or a newer schema can hide a hand edit that the next save will drop.",
  *check({ drift }) {
    if (drift?.status === "unknown")
      yield { message: `cannot tell whether the Python belongs to the graph: ${drift.reason}` };
  },
};
