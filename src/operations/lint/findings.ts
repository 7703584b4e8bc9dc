// What `check` would say about a playbook that is held in memory, such as one that was just edited or is about to be pushed.
import { lint } from "../../lint/lint.ts";
import { RECOMMENDED } from "../../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../../lint/rule.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Playbook } from "../../playbook/schema.ts";

export interface Extras {
  /** With it, the config and the siblings around `jsonPath` count, as they do for `check`. */
  workspace?: Workspace;
  /** Run besides the configured rules. */
  rules?: RuleSet;
}

/** Without `python` the graph is checked by itself. A loaded playbook can be passed as it is. */
export async function findingsFor(
  held: Partial<Files> & { playbook: Playbook },
  { rules = [] }: Extras = {},
): Promise<Finding[]> {
  const { name = "playbook", playbook, python } = held;
  const { jsonPath = `${name}.json`, json = soarJson(playbook) } = held;
  const { pythonPath = jsonPath.replace(/\.json$/i, ".py") } = held;
  return lint({ name, jsonPath, pythonPath, json, python, playbook, graphOnly: true }, [...RECOMMENDED, ...rules]);
}
