// The rules of `check --run`. The runs that find their faults are in testing/faults, which has a file for each.
import type { Rule, Severity } from "./rule.ts";

const TABLE = {
  "raises-exception": {
    severity: "error",
    summary: "Code raises an exception, on every run or when the data is not as usual.",
    why: "The run fails there, and the blocks after it never start.",
  },
  "stalled-join": {
    severity: "warning",
    summary: "A run reaches a join, and ends while the join waits for a block that never started.",
    why: "The rest of the playbook is skipped, and SOAR may still call the run a success.",
  },
  "none-to-action": {
    severity: "warning",
    summary: "An action is sent None, or text with the word None in place of a value.",
    why: "The app fails, searches for the word, or sends it to a person.",
  },
  "none-in-note": {
    severity: "warning",
    summary: "A note, comment, pin or prompt has the word None in place of a value.",
    why: "Its reader cannot tell a look-up that failed from one that found nothing.",
  },
  "empty-output": {
    severity: "warning",
    summary: "A playbook's output has no value, whichever way the run goes.",
    why: "Every parent that reads the output gets nothing, and no error says so.",
  },
  "order-dependent": {
    severity: "warning",
    summary: "What a playbook does depends on which of its parallel results arrives first.",
    why: "SOAR promises no order, so the same event is handled differently from one run to the next.",
  },
  "unapproved-containment": {
    severity: "warning",
    summary: "Containment runs after its prompt was refused or timed out.",
    why: "A link is blocked, a host isolated or an account disabled, although nobody agreed to it.",
  },
  "contains-clean-row": {
    severity: "warning",
    summary: "When one of several rows is bad, containment also runs on a row that was judged clean.",
    why: "One malicious link in an email gets the harmless links beside it blocked too.",
  },
  "not-run": {
    severity: "warning",
    summary: "A playbook or custom function could not be run, or not to its end.",
    why: "The faults that only a run shows have not been looked for there.",
  },
} satisfies Record<string, Pick<Rule, "summary" | "why"> & { severity: Severity }>;

export type RunRuleName = keyof typeof TABLE;

export const RUN_RULES = Object.entries(TABLE).map(([name, { severity, ...text }]): readonly [Rule, Severity] => [
  { name, ...text },
  severity,
]);
