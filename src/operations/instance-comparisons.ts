// `drift`, `diff` and `layout-only`, on `soar:` references.
import * as z from "zod";
import { defineOperation, type Operation } from "../gate/operation.ts";
import drift from "./playbook/drift.ts";
import diff from "./review/diff.ts";
import layoutOnly from "./review/layout-only.ts";
import { playbook_id } from "./ship/playbook-id.ts";
import { reference } from "./soar-fields.ts";

type Declaration<Input extends z.ZodObject> = Pick<Operation<Input>, "name" | "description" | "input" | "command">;

function onInstance<Input extends z.ZodObject>(
  offline: Operation,
  declaration: Declaration<Input>,
  inputOf: (input: z.output<Input>) => Record<string, unknown>,
): Operation {
  return defineOperation({
    ...declaration,
    toolset: "graph",
    effect: "read",
    run: (input, context) => offline.run(offline.input.parse(inputOf(input)), context, {}),
    text: (result, style, input) => offline.text(result, style, inputOf(input)),
    exitCode: (result, input) => offline.exitCode?.(result, inputOf(input)) ?? 0,
  });
}

const older = reference.describe("A revision's id. It is never resolved to the current one.");
const newer = reference.describe("Another id, or repo/name for the current revision.");

export default [
  onInstance(
    drift,
    {
      name: "soar_check_playbook_drift",
      description:
        "Say whether a playbook's saved Python is what its graph gives, and what the editor's next save would drop.",
      input: z.object({ playbook_id }),
      command: { words: "soar playbook drift", positionals: ["playbook_id"], examples: ["local/Phishing_Triage"] },
    },
    ({ playbook_id }) => ({ paths: [`soar:${playbook_id}`] }),
  ),
  onInstance(
    diff,
    {
      name: "soar_diff_playbook_versions",
      description: "Say what changed between two revisions of a playbook, by block and field.",
      input: z.object({ old_id: older, new_id: newer }),
      command: {
        words: "soar playbook diff",
        positionals: ["old_id", "new_id"],
        examples: ["4 local/Phishing_Triage"],
      },
    },
    ({ old_id, new_id }) => ({ before: `soar:${old_id}`, after: `soar:${new_id}` }),
  ),
  onInstance(
    layoutOnly,
    {
      name: "soar_verify_layout_only_change",
      description: "Pass only if two revisions of a playbook differ in nothing but block positions.",
      input: z.object({ before_id: older, after_id: newer }),
      command: {
        words: "soar playbook layout-only",
        positionals: ["before_id", "after_id"],
        examples: ["4 local/Phishing_Triage"],
      },
    },
    ({ before_id, after_id }) => ({ before: `soar:${before_id}`, after: `soar:${after_id}` }),
  ),
];
