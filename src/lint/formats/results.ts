// What the formats for machines share.
import type { Finding } from "../rule.ts";

/** One playbook or custom function. A file that cannot be read has one finding that says so. */
export interface Result {
  path: string;
  fails: boolean;
  findings: Finding[];
}

/** The message, for formats that have no field for the block. */
export function fullMessage({ block, message }: Finding): string {
  return block ? `${block}: ${message}` : message;
}
