// What a change says of itself before it is made.

import { deleteRecord, titleOf } from "../../soar/changes.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import type { Plan } from "./define.ts";

export function fieldLines(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([field, value]) =>
    value === undefined ? [] : `  ${field}: ${JSON.stringify(value)}`,
  );
}

/** `loss` is what goes with the record, as the end of a sentence. */
export function deletionOf(soar: SoarClient, type: string, noun: string, row: Row, loss = ""): Plan {
  const title = titleOf(noun, row);
  return {
    acts: ["delete"],
    preview: [`Delete ${title}${loss}.`],
    async apply() {
      await deleteRecord(soar, type, noun, row);
      return { id: row.id, message: `Deleted ${title}.` };
    },
  };
}

/** Which playbooks will start is SOAR's choice, so the policy must assume the worst. */
export function automationFacts(runsAutomation: boolean): Partial<Plan> {
  return runsAutomation ? { acts: ["run-playbook"], kinds: "unreadable", targets: "unreadable" } : {};
}
