// What a `.py` is, and which editor wrote it, from its first-column lines. Folders hold much other Python, so nothing is parsed.
import { splitAtFunctions } from "../languages/python/outline.ts";

export function isPlaybookPython(python: string): boolean {
  const [top, start] = splitAtFunctions(python, (name) => name === "on_start");
  return start !== undefined && /^import phantom\.rules/m.test(top?.text ?? "");
}

/** Classic Python, which a converted playbook keeps under a good seal, has one blank line above its imports. */
export function isModernPython(python: string): boolean {
  return /^"""\r?\n\r?\n\r?\nimport phantom\.rules/m.test(python);
}

/** The classic editor's imports follow one blank line, not two, and none of its debug lines has double quotes. */
export function isClassicStyle(python: string): boolean {
  return (
    !/^"""\n\n\nimport phantom\.rules/m.test(python) &&
    /^def on_finish\(.*\n\s+phantom\.debug\('on_finish/m.test(python)
  );
}
