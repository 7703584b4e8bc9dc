import type { Rule } from "../rule.ts";

export const driftUnknown: Rule = {
  name: "drift-unknown",
  summary: "Whether the Python belongs to the graph cannot be told.",
  why: "A converted playbook, an unknown block, a newer schema or an unknown style can hide a hand edit that the next save will drop.",
  *check({ drift }) {
    if (drift?.status !== "unknown") return;
    if (drift.doubt === "style") yield { message: drift.reason, atMost: drift.seal === "holds" ? "notice" : undefined };
    else yield { message: `cannot tell whether the Python belongs to the graph: ${drift.reason}` };
  },
};
