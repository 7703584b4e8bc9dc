import { isAsynchronous } from "../../playbook/blocks.ts";
import { readsOfKind } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { nameOf, quoted } from "../wording.ts";

export const unawaitedChild: Rule = {
  name: "unawaited-child",
  summary: "A datapath reads the output of a child playbook that is not waited for.",
  why: "The parent goes on at once, and has no link to the child's run.",
  *check(subject) {
    for (const { read, producer } of readsOfKind(subject, "playbook_output")) {
      if (!isAsynchronous(producer) && !producer.customCode)
        yield onField(
          read,
          `${quoted(read.value)} reads ${nameOf(producer)}, which is not waited for; make that block synchronous`,
        );
    }
  },
};
