import { nearest } from "../../platform/text.ts";
import type { Rule } from "../rule.ts";
import { waiversIn } from "../waivers.ts";
import { quoted } from "../wording.ts";

export const badWaiver: Rule = {
  name: "bad-waiver",
  summary: "A waiver gives no reason, or misspells its rule.",
  why: "It waives nothing, and the next reader cannot tell whether the finding was understood.",
  *checkFiles(files, code, ruleNames) {
    for (const { rule, reason, block, at } of waiversIn(files, code)) {
      const meant = nearest(rule, ruleNames());
      if (meant !== undefined && meant !== rule) {
        yield { message: `the waiver names ${rule}, which is no rule; did you mean ${quoted(meant)}?`, block, at };
      } else if (reason === "") {
        const message = `the waiver of ${rule} has no reason, so it does not count; write \`soarctl-ignore ${rule}: why\``;
        yield { message, block, at };
      }
    }
  },
};
