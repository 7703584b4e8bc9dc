// What the formats for machines share.
import type { Finding } from "../rule.ts";

/** One playbook or custom function. A file that cannot be read has one finding that says so. */
export interface Result {
  path: string;
  fails: boolean;
  findings: Finding[];
}

/** The message, for formats that have no field for the block or the scenario. */
export function fullMessage({ block, message, scenario }: Finding): string {
  return `${block ? `${block}: ` : ""}${message}${scenario ? `. Given: ${JSON.stringify(scenario)}` : ""}`;
}
