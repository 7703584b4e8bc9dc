// What `check` would say about a playbook that is held in memory, such as one that was just edited or is about to be pushed.
import { dirname } from "node:path";
import { lint } from "../../lint/lint.ts";
import { RECOMMENDED } from "../../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../../lint/rule.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { Project } from "./project.ts";

export interface Extras {
  /** With it, the config, baseline and siblings around `jsonPath` count, as they do for `check`. */
  workspace?: Workspace;
  /** Run besides the configured rules. */
  rules?: RuleSet;
  /** In place of both, for many playbooks in a row: it lists each folder and reads each config once. */
  project?: Project;
}

/** Without `python` the graph is checked by itself. A loaded playbook can be passed as it is. */
export async function findingsFor(
  held: Partial<Files> & { playbook: Playbook },
  { workspace, rules = [], project = workspace && new Project(workspace, { rules }) }: Extras = {},
): Promise<Finding[]> {
  const { name = "playbook", playbook, python } = held;
  const { jsonPath = `${name}.json`, json = soarJson(playbook) } = held;
  const { pythonPath = jsonPath.replace(/\.json$/i, ".py") } = held;
  const files = { name, jsonPath, pythonPath, json, python, playbook, graphOnly: true };
  if (!project) return lint(files, [...RECOMMENDED, ...rules]);

  const place = await project.placeOf(dirname(jsonPath));
  return project.notInBaseline(project.allFindings(files, jsonPath, place, project.homeAround(place)), jsonPath, place);
}
