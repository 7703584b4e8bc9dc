// Phrases that the rules' messages share.
import { firstFew, nearest, shorten } from "../platform/text.ts";
import type { Block } from "../playbook/schema.ts";

const MAX_LISTED = 8;
const MAX_QUOTED = 160;
/** Each suggestion is a search of all names, so a flood of one rule's findings gets only this many. */
export const MAX_SUGGESTIONS = 25;

export function quoted(text: string): string {
  return `\`${text}\``;
}

/** A message on one line, with each quoted value cut to a readable length. */
export function withShortQuotes(message: string): string {
  if (message.length <= MAX_QUOTED && !message.includes("\n")) return message;
  const oneLine = message
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
  return oneLine.replace(/`([^`]*)`/g, (_, value) => quoted(shorten(value, MAX_QUOTED)));
}

export function nameOf(block: Block): string {
  return block.data.functionName;
}

export function listed(names: string[]): string {
  return firstFew(names, MAX_LISTED);
}

/** The way out of a name that is not among the valid ones. `spell` turns a name into what the user has to write. */
export function choice(wrong: string, valid: string[], otherwise: string, spell = (name: string) => name): string {
  const meant = nearest(wrong, valid);
  if (meant !== undefined) return `did you mean ${quoted(spell(meant))}?`;
  return valid.length > 0 ? `use ${valid.length > 1 ? "one of " : ""}${listed(valid)}, or ${otherwise}` : otherwise;
}
