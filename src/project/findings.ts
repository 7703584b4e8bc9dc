// What `check` would say about a playbook that is held in memory, such as one that was just edited or is about to be pushed.
import { lint } from "../lint/lint.ts";
import { RECOMMENDED } from "../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../lint/rule.ts";
import { soarJson } from "../playbook/json.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { Project } from "./project.ts";

/** Without `python` the graph is checked by itself. Without a `project`, the rules are the recommended ones and `rules`. */
export async function findingsFor(
  held: Partial<Files> & { playbook: Playbook },
  { project, rules = [] }: { project?: Project; rules?: RuleSet } = {},
): Promise<Finding[]> {
  const { name = "playbook", playbook, python } = held;
  const { jsonPath = `${name}.json`, json = soarJson(playbook) } = held;
  const { pythonPath = jsonPath.replace(/\.json$/i, ".py") } = held;
  const files = { name, jsonPath, pythonPath, json, python, playbook, graphOnly: true };
  if (!project) return lint(files, [...RECOMMENDED, ...rules]);

  const target = await project.targetAt(jsonPath);
  return project.notInBaseline(project.allFindings(files, target), target);
}
