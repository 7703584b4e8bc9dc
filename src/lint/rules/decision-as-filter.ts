import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { readsOfTestedRows } from "../tested-rows.ts";
import { nameOf, quoted } from "../wording.ts";

export const decisionAsFilter: Rule = {
  name: "decision-as-filter",
  summary:
    "An action, child playbook, custom function or code block behind a decision works on all the rows that the decision tested.",
  why: "A decision passes every row on as soon as one matches, so the block also works on those that did not.",
  *check(subject) {
    // Rows without a value are skipped anyway.
    for (const { owner, read } of readsOfTestedRows(subject, "decision", ({ test }) => !test.isPresence))
      yield onField(
        read,
        `it runs on every row of ${quoted(read.value)}, not only on those that matched in ${nameOf(owner)}; use a filter, and read its \`filtered-data\``,
      );
  },
};
