// Which of a person's commands on local files hide secrets, and when.
import type { OperationInfo } from "../gate/operation-info.ts";

/**
 * They quote playbooks for a reader, and so end up in CI logs and pull requests. Where the output is the content itself,
 * as for `spec`, `show` and git's text driver, a mask would corrupt it.
 */
const QUOTING_CHANGES = [
  "playbook_compile",
  "playbook_diff",
  "playbook_drift",
  "playbook_edit",
  "playbook_graph",
  "playbook_layout_only",
  "playbook_merge",
  "playbook_run",
  "playbook_test",
  "repository_docs",
  "git_driver_merge",
  "hook_commit_msg",
  "hook_layout_only",
  "hook_test",
];

export function quotesChanges({ name }: OperationInfo): boolean {
  return QUOTING_CHANGES.includes(name);
}

export function staysOnScreen({ out }: { out?: unknown }): boolean {
  return process.stdout.isTTY === true && process.stderr.isTTY === true && out === undefined;
}
