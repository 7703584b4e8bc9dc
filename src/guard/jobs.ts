// Which search jobs each caller started. A job's id opens its results, whatever indexes it read.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Arguments } from "../gate/validate.ts";
import { isObject } from "../platform/json.ts";

const ID_NAME = "(?:sid|(?:search[_ ]?)?job[_ ]?id|(?:search|query)[_ ]?id)";
export const JOB_ID_NAME = new RegExp(`^${ID_NAME}s?$`, "i");
const MENTION = new RegExp(`\\b${ID_NAME}"?\\s*[:=]\\s*"?([\\w.@-]*\\w)`, "i");
/** Where a backend describes the job. Any other place may be a row, whose fields the search itself chooses. */
const ABOUT_THE_JOB = ["job", "data"];
const MOST_JOBS = 100_000;

export class Jobs {
  private readonly started = new Set<string>();

  wasStartedBy(caller: string, job: string): boolean {
    return this.started.has(JSON.stringify([caller, job]));
  }

  /** Takes the id from the answer to a search. One that the caller wrote may only be an echo. */
  note(caller: string, given: Arguments, { structuredContent, content }: CallToolResult): void {
    const ids = [...idsIn(structuredContent), ...(content[0]?.type === "text" ? idsInText(content[0].text) : [])];
    for (const id of ids) if (!JSON.stringify(given).includes(id)) this.started.add(JSON.stringify([caller, id]));
    for (const oldest of this.started) {
      if (this.started.size <= MOST_JOBS) break;
      this.started.delete(oldest);
    }
  }
}

function idsIn(answer: unknown): string[] {
  if (!isObject(answer)) return [];
  return Object.entries(answer).flatMap(([name, value]) => {
    if (ABOUT_THE_JOB.includes(name)) return idsIn(value);
    return JOB_ID_NAME.test(name) && (typeof value === "string" || typeof value === "number") ? [String(value)] : [];
  });
}

/** An answer in words names its job in its only line. */
function idsInText(text: string): string[] {
  const mentioned = MENTION.exec(text)?.[1];
  if (mentioned === undefined) return [];
  try {
    return idsIn(JSON.parse(text));
  } catch {
    return /[\n{[]/.test(text.trim()) ? [] : [mentioned];
  }
}
