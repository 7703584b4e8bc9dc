// What a `.py` is, and which editor wrote it, from its first-column lines. Folders hold much other Python, so nothing is parsed.

import { splitAtFunctions } from "../languages/python/outline.ts";
import type { Playbook } from "./schema.ts";

export function isPlaybookPython(python: string): boolean {
  const [top, start] = splitAtFunctions(python, (name) => name === "on_start");
  return start !== undefined && /^import phantom\.rules/m.test(top?.text ?? "");
}

/** Classic Python, which a converted playbook keeps under a good seal, has one blank line above its imports. */
export function isModernPython(python: string): boolean {
  return /^"""\r?\n\r?\n\r?\nimport phantom\.rules/m.test(python);
}

/** What a converted playbook keeps until its next save. A formatter can give modern Python its quotes and spacing, but not the rest. */
export function isClassicStyle({ coa: { data } }: Playbook, python: string): boolean {
  if (isModernPython(python)) return false;
  const finish = splitAtFunctions(python, (name) => name === "on_finish")[1]?.text ?? "";
  const isConverted = "origin" in data || finish.includes("called after all actions are completed");
  return isConverted && /phantom\.debug\('on_finish/.test(finish) && !finish.includes("Custom Code Start");
}
