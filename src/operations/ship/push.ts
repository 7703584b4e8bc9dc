import * as z from "zod";
import { told } from "../../diff/text.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { count } from "../../platform/text.ts";
import type { Item } from "../../sources/item.ts";
import { assertWritable, UnconfirmedError, upload } from "../../sources/upload.ts";
import { importFacts } from "./import-plan.ts";
import { planPush, type Step } from "./push-plan.ts";
import { localPaths, openSync, problemOf, recordAgreement, repo, type Sync, whereOf } from "./sync.ts";
import { type Line, reportExitCode, reportOf, reportText } from "./sync-report.ts";
import { chosenPaths } from "./working-copy.ts";

export default defineOperation({
  name: "soar_push",
  description:
    "Check local playbooks and custom functions, then import those that changed. It refuses if the instance changed since the last sync.",
  toolset: "ship",
  effect: "act",
  writesFiles: true,
  input: z.object({
    paths: localPaths,
    repo,
    dry_run: z.boolean().optional().describe("Check and show the changes, but send nothing."),
    force: z.boolean().optional().describe("Replace changes made on the instance."),
    live: z.boolean().default(true).describe("Check against the instance's assets, actions and lists too."),
  }),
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
    const isBlocked = steps.some(({ line }) => line.exitCode);
    if (input.dry_run || isBlocked || changed.length === 0) return { sync, steps, isBlocked, dryRun: true };

    const replacements = changed.map(({ item, comparison }) => ({ item: item as Item, replaced: comparison.stored }));
    const facts = await importFacts(sync.soar, sync.repository, replacements, context);
    return { ...facts, sync, steps, isBlocked, confirm: reasonToAsk(changed) };
  },

  async run({ dry_run }, context, { sync, steps, isBlocked }) {
    if (dry_run || isBlocked) {
      context.remark(
        `Nothing was sent${isBlocked ? ": a push sends all or nothing, so settle what is refused or leave it out" : ""}.`,
      );
      return reportOf(
        sync,
        steps.map(({ line }) => line),
      );
    }
    const lines: Line[] = [];
    let hasFailed = false;
    for (const { comparison, line, item } of steps) {
      if (!item) recordAgreement(sync, comparison);
      const outcome: Line = item && !hasFailed ? await pushOne({ comparison, line }, item, sync, context) : line;
      hasFailed ||= outcome.exitCode !== undefined;
      lines.push(outcome);
      context.progress(lines.length, steps.length, "Importing");
    }
    sync.record.save(String(sync.repository.name));
    if (hasFailed)
      context.remark("The push stopped early, and what is pending was not sent. It is safe to run it again.");
    return reportOf(sync, lines);
  },
  text: reportText,
  exitCode: reportExitCode,
});

function reasonToAsk(changed: Step[]): string | undefined {
  const among = (...states: string[]) => changed.filter(({ comparison }) => states.includes(comparison.state)).length;
  const [forced, unrecorded] = [among("behind", "diverged", "gone"), among("differs", "local-only")];
  if (forced > 0) return `it undoes what was done on the instance to ${count(forced, "item")}`;
  return unrecorded > 0 ? `no sync is recorded for ${count(unrecorded, "item")}` : undefined;
}

async function pushOne({ comparison, line }: Step, item: Item, sync: Sync, { remark }: Context): Promise<Line> {
  try {
    const saved =
      comparison.stored &&
      sync.record.keep(`${whereOf(sync).instance}-${comparison.place}.tgz`, comparison.stored.archive);
    const { stored, altered } = await upload(sync.soar, sync.repository, { item, replaced: comparison.stored }, remark);
    // What SOAR altered is recorded as a change on the instance, so that `status` goes on showing it.
    recordAgreement(sync, { ...comparison, stored: altered.length > 0 ? { ...stored, ...item } : stored });
    if (altered.length === 0) return { ...line, status: "pushed", id: stored.id, saved };
    const message = "it landed, but SOAR changed it as shown; `soarctl pull` takes that over";
    return {
      ...line,
      status: "altered",
      id: stored.id,
      saved,
      message,
      changes: told(altered),
      exitCode: ExitCode.outside,
    };
  } catch (error) {
    return { ...line, status: error instanceof UnconfirmedError ? "unconfirmed" : "failed", ...problemOf(error) };
  }
}
