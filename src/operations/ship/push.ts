import * as z from "zod";
import { mayRunCode } from "../../gate/access.ts";
import { defineOperation } from "../../gate/operation.ts";
import { count } from "../../platform/text.ts";
import { push } from "../../ship/push.ts";
import { type PushStep, planPush } from "../../ship/push-plan.ts";
import { lastSyncOf, openSync, type Sync } from "../../ship/sync.ts";
import { assertWritable } from "../../ship/upload.ts";
import { chosenPaths } from "../../ship/working-copy.ts";
import type { PlaybookOrFunction } from "../../sources/playbook-or-function.ts";
import { importFacts } from "./import.ts";
import { localPaths, repo, reportExitCode, reportOf, reportText } from "./sync.ts";

export default defineOperation({
  name: "soar_push",
  description:
    "Check and test local playbooks and custom functions, then import those that changed. It refuses to undo a change made on the instance.",
  toolset: "ship",
  effect: "act",
  writesFiles: true,
  byDefault: true,
  input: z.object({
    paths: localPaths,
    repo,
    dry_run: z.boolean().optional().describe("Check and show the changes, but send nothing."),
    force: z.boolean().optional().describe("Replace changes made on the instance."),
    live: z.boolean().default(true).describe("Check against the instance's assets, actions and lists too."),
    test: z.boolean().default(true).describe("Run the tests of what is sent."),
  }),
  shellFields: ["test"],
  command: {
    words: "push",
    positionals: ["paths"],
    examples: ["playbooks --dry-run", "playbooks --instance prod --yes"],
  },

  async resolve(input, context) {
    const sync = await openSync(await chosenPaths(input.paths, context), input.repo, context);
    assertWritable(sync.repository);
    const steps = await planPush(sync, input, context);
    const changed = steps.filter(({ item }) => item);
    if (input.test && changed.length > 0) {
      const { testBeforePush } = await import("../../ship/push-test.ts");
      await testBeforePush(steps, sync.copy, mayRunCode(context.gate.permissions, context.gate.caller), context);
    }
    const isBlocked = steps.some(({ entry }) => entry.exitCode);
    if (input.dry_run || isBlocked || changed.length === 0) return { sync, steps, isBlocked, dryRun: true };

    const replacements = changed.map(({ item, comparison }) => ({
      item: item as PlaybookOrFunction,
      replaced: comparison.onInstance,
    }));
    const facts = await importFacts(sync.soar, sync.repository, replacements, context);
    return { ...facts, sync, steps, isBlocked, confirm: reasonToAsk(changed, sync) };
  },

  async run({ dry_run }, context, { sync, steps, isBlocked }) {
    if (dry_run || isBlocked) {
      context.remark(
        `Nothing was sent${isBlocked ? ": a push sends all or nothing, so settle what is refused or leave it out" : ""}.`,
      );
      const planned = steps.map(({ entry }) => entry);
      return reportOf(sync, planned);
    }
    return reportOf(sync, await push(sync, steps, context));
  },
  text: reportText,
  exitCode: reportExitCode,
});

function reasonToAsk(changed: PushStep[], sync: Sync): string | undefined {
  const forced = changed.filter(({ comparison: { state } }) => state !== "ahead" && state !== "local-only").length;
  const unrecorded = changed.filter(({ comparison }) => !sync.copy.isOnDisk || !lastSyncOf(sync, comparison)).length;
  if (forced > 0) return `it undoes what was done on the instance to ${count(forced, "item")}`;
  return unrecorded > 0 ? `no sync is recorded for ${count(unrecorded, "item")}` : undefined;
}
