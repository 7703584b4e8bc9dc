import { lookAlike, misspellingOf } from "../datapath-spelling.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const malformedDatapath: Rule = {
  name: "malformed-datapath",
  summary: "A datapath is misspelt.",
  why: "SOAR reads None from a path that leads nowhere, and passes on as plain text what it does not recognise as a path.",
  *check({ fields, graph }) {
    for (const field of fields) {
      const { value, datapath } = field;
      const fault = datapath ? misspellingOf(datapath) : lookAlike(value, (name) => graph.named(name) !== undefined);
      if (!fault) continue;
      const { problem, meant, isOnlyAnswer, uncertain } = fault;
      const remedy = meant ? `did you mean ${quoted(meant)}?` : "pick the datapath again";
      yield onField(field, `${quoted(value)} ${problem}; ${remedy}`, {
        uncertain,
        replacement: isOnlyAnswer ? meant : undefined,
      });
    }
  },
};
