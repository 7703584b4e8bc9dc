import type { Rule } from "../rule.ts";
import { waiversIn } from "../waivers.ts";

export const waiverReason: Rule = {
  name: "waiver-reason",
  summary: "A waiver gives no reason.",
  why: "It waives nothing, and the next reader cannot tell whether the finding was understood.",
  *checkFiles(files, code) {
    for (const { rule, reason, block, at } of waiversIn(files, code)) {
      if (reason === "")
        yield {
          message: `the waiver of ${rule} has no reason, so it does not count; write \`soarctl-ignore ${rule}: why\``,
          block,
          at,
        };
    }
  },
};
