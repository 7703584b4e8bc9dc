import { lookAlike } from "../datapath-spelling.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const unknownRoot: Rule = {
  name: "unknown-root",
  summary: "A value has the shape of a datapath, with a source that soarctl does not know.",
  why: "Unless a newer SOAR has that source, the value is used as plain text.",
  *check({ fields, graph }) {
    for (const field of fields) {
      const { value, datapath, use } = field;
      if (datapath || use === "parameter" || field.path.at(-1) === "value" || !/^[a-z_]+:[a-z_*][\w.*]*$/.test(value))
        continue;
      if (lookAlike(value, (name) => graph.named(name) !== undefined)) continue;
      yield onField(field, `${quoted(value)} starts with no source that soarctl knows; check that it is meant as text`);
    }
  },
};
