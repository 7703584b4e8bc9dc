// From the text of a `.json` to what it holds.
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { LIMITS } from "../platform/limits.ts";
import { lineAt } from "../platform/text.ts";
import { jsonLines } from "./json.ts";
import type { Playbook } from "./schema.ts";
import { setOddFieldsAside, shapeFault } from "./shape.ts";

export type Parsed =
  | { kind: "playbook"; playbook: Playbook }
  | { kind: "classic" | "function"; document: JsonObject }
  | { kind: "unrelated" };

export function parseDocument(text: string, file: string): Parsed {
  const document = parseJson(text, file);
  if (!isObject(document)) return { kind: "unrelated" };
  if (!isObject(document.coa))
    return "custom_function_id" in document ? { kind: "function", document } : { kind: "unrelated" };
  const { data } = document.coa;
  if (isObject(data) && !("nodes" in data) && ("joint" in data || typeof document.coa.schema === "number"))
    return { kind: "classic", document };
  let fault = shapeFault(document);
  if (fault) {
    setOddFieldsAside(document);
    fault = shapeFault(document);
  }
  if (fault) {
    const where = `${file}:${jsonLines(text, [fault.path])[0]}: ${fault.path.join(".")}`;
    throw new InputError(`${where}: expected ${fault.expected}. Correct it, or restore the file from git or SOAR.`);
  }
  return { kind: "playbook", playbook: document as Playbook };
}

/** For JSON that we have just written. */
export function playbookFrom(json: string): Playbook {
  return (parseDocument(json, "the result") as Parsed & { kind: "playbook" }).playbook;
}

export function parseJson(text: string, file: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    assertWhole(text, file);
    const { message } = error as Error;
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? Number.NaN);
    if (
      position >= text.trimEnd().length ||
      message.includes("end of JSON") ||
      (!/[}\]]$/.test(text.trimEnd()) && /^\s*[{[]/.test(text))
    ) {
      throw new InputError(`${file}: the JSON is cut short. Restore the file from git, or export it again.`);
    }
    // V8 quotes the text around some faults, and that text may be a secret.
    const cause = message.replace(/ in JSON at position.*|, (\.\.\.)?".*/s, "");
    throw new InputError(
      `${file}${position >= 0 ? `:${lineAt(text, position)}` : ""}: is not valid JSON (${cause}). Correct it, or restore the file.`,
    );
  }
  if (nestsDeeperThan(value, LIMITS.jsonDepth)) {
    throw new InputError(`${file}: the JSON nests deeper than the limit of ${LIMITS.jsonDepth} levels.`);
  }
  return value;
}

/** Refuses what a failed copy or an unfinished merge leaves behind. */
export function assertWhole(text: string, file: string): void {
  if (!/\S/.test(text)) throw new InputError(`${file}: the file is empty. Restore it from git, or export it again.`);
  const marker = text.includes("<<<<<<<") && /^>{7}( |$)/m.test(text) ? text.search(/^<{7}( |$)/m) : -1;
  if (marker >= 0)
    throw new InputError(`${file}:${lineAt(text, marker)}: holds git conflict markers. Finish the merge first.`);
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === "object" && nestsDeeperThan(child, levels - 1)) return true;
  }
  return false;
}
