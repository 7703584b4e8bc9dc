import { parseDatapath } from "../../playbook/datapath.ts";
import { namesIn } from "../../refactor/instance-names.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unknownLabel: LiveRule = {
  name: "unknown-label",
  summary: "The playbook runs on, sets or tests a label that the instance lacks.",
  why: "No case has that label, so the playbook never starts, the branch is never taken or the change fails.",
  *check({ playbook }, instance) {
    const { labels, instance: where } = instance.catalogue;
    if (!labels) return;
    for (const label of namesIn(playbook, "labels")) {
      const mapped = instance.rename("labels", label);
      if (label === "*" || label === "" || parseDatapath(label) || labels.includes(mapped)) continue;
      yield {
        message: `${where} has no label ${instance.quoted("labels", label)}${choices(mapped, labels, "create it, or map it in soarctl.map.yaml")}`,
        at: { jsonPath: playbook.labels?.includes(label) ? ["labels"] : [] },
      };
    }
  },
};
