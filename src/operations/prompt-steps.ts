import { reworded } from "../platform/hint.ts";

/** A prompt's steps, numbered. A sentence that needs a tool which the caller lacks is left out, and so is a step with none left. */
export function steps(...texts: string[]): string {
  const kept = texts.map((text) => reworded(text)).filter(Boolean);
  return kept.map((text, at) => `${at + 1}. ${text}`).join("\n");
}
