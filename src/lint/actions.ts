import { isAction } from "../playbook/blocks.ts";
import type { Block } from "../playbook/schema.ts";

/** Apps file some of their writes under `investigate` or `generic`, so the name counts too. */
const ONLY_LOOKS =
  /^(get|list|look ?up|search|hunt|whois|geolocate|detonate|describe|check|find|refresh)\b|\b(query|reputation)$/;

export function changesSomething(block: Block): boolean {
  return isAction(block) && !ONLY_LOOKS.test(block.data.action ?? "get");
}
