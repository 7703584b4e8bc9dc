// What the policy must know before something runs. All of it is read from SOAR.

import type { Facts } from "../../gate/facts.ts";
import type { Row, SoarClient } from "../../soar/client.ts";

/** `actionPreview` goes at the end of a preview. */
export async function playbookFacts(soar: SoarClient, playbook: Row): Promise<Facts & { actionPreview: string[] }> {
  const { capabilitiesOnInstance } = await import("../../ship/capabilities.ts");
  const { actionLines, ...facts } = await capabilitiesOnInstance(soar, playbook);
  return { ...facts, actionPreview: actionLines.map((line) => `  may run: ${line}`) };
}
