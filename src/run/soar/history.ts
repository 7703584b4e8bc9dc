// What SOAR would have on record after a run: each playbook's own log and calls, and all that belongs to containers.
import type { JsonObject } from "../../platform/json.ts";
import type { Code } from "../program.ts";

export type Entry =
  | { kind: "log"; level: "debug" | "error"; text: string }
  /** An action or prompt, or a custom function or child, that has ended. Ids count each kind from 1, as they start. */
  | {
      kind: "action" | "function" | "playbook";
      id: number;
      name: string;
      what: string;
      status: string;
      /** As the callback got them. */
      results: JsonObject[];
    };

export interface RunHistory {
  /** The `file` of its program. */
  file: string;
  /** For a child, the block that started it. */
  name?: string;
  container: number;
  inputs: JsonObject;
  outputs: unknown;
  failure?: string;
  entries: Entry[];
  /** What it saved as run data or block results. */
  saved: JsonObject;
  children: RunHistory[];
}

export interface History {
  run: RunHistory;
  /** These are of every container. */
  artifacts: JsonObject[];
  notes: JsonObject[];
  comments: JsonObject[];
}

/** As Python prints it, with the playbook's name for a file, as SOAR has it. */
export function tracebackOf({ name, python }: Code, frames: [string, number, string, unknown][], last: string): string {
  const lines = python.split(/\r\n?|\n/);
  const shown = frames
    .slice(-20)
    .map(
      ([, line, inner]) => `  File "${name}", line ${line}${inner && `, in ${inner}`}\n    ${lines[line - 1]?.trim()}`,
    );
  return ["Traceback (most recent call last):", ...shown, last].join("\n");
}
