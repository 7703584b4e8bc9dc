// What a run did that its result does not list. Only comparisons get it, since any header may hold a secret.
import type { JsonObject } from "../../platform/json.ts";
import type { Records } from "./records.ts";
import { isNone } from "./values.ts";

export interface Unlisted {
  /** For each of the run's requests: its headers by their names in lower case, and its credentials, cookies and files. */
  headers: JsonObject[];
  /** The fields of the case that were set, even to the value that they had. */
  fieldsSet: string[];
  /** Whether the case had them or not. */
  tagsRemoved: string[];
  /** How many new artifacts asked SOAR to run its active playbooks. */
  automations: number;
  /** What was written to other containers, even to those that the simulation does not have. */
  elsewhere: JsonObject[];
  /** What `save_object` keeps for later runs. */
  objects: JsonObject[];
}

export const nothingUnlisted = (): Unlisted => ({
  headers: [],
  fieldsSet: [],
  tagsRemoved: [],
  automations: 0,
  elsewhere: [],
  objects: [],
});

const WRITES = /^(add_|set_|remove_|(comment|pin|update|close|promote)$)/;
/** The others have defaults, which one call may spell out and another not. */
const WRITTEN =
  /^(comment|title|content|message|data|name|cef_data|status|severity|sensitivity|label|tags|user|role|phase)$/;

/** Undefined unless this call of the API writes to a container other than the case. */
export function writeElsewhere(call: string, args: JsonObject, records: Records): JsonObject | undefined {
  if (!WRITES.test(call) || isNone(args.container)) return undefined;
  const known = records.containers.get(args.container);
  if (known?.id === records.containerId) return undefined;
  const fields = Object.entries(args).filter(([key, value]) => WRITTEN.test(key) && !isNone(value) && value !== "");
  // The id of a new container depends on the order of calls.
  return { call, container: known?.name ?? String(args.container), ...Object.fromEntries(fields) };
}
