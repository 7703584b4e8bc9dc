import { reportedChanges } from "../diff/text.ts";
import { ExitCode } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Workspace } from "../platform/workspace.ts";
import { filesOf, saveFiles } from "../project/write.ts";
import type { InstanceContext } from "../sources/context.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import { draftsIn, flawOf } from "./import-flaws.ts";
import { problemOf } from "./problem.ts";
import type { PushStep } from "./push-plan.ts";
import { recordAgreement, type Sync, type SyncEntry, syncTarget } from "./sync.ts";
import { UnconfirmedError, upload } from "./upload.ts";

export async function push(sync: Sync, steps: PushStep[], context: InstanceContext): Promise<SyncEntry[]> {
  const entries: SyncEntry[] = [];
  const drafts = await draftsIn(sync.soar, sync.repository);
  if (sync.copy.isOnDisk) saveFilled(steps, context.workspace);
  let hasFailed = false;
  for (const { comparison, entry, item } of steps) {
    if (!item) recordAgreement(sync, comparison);
    const outcome: SyncEntry = item && !hasFailed ? await pushOne({ comparison, entry }, item, sync, context) : entry;
    hasFailed ||= outcome.exitCode !== undefined;
    // An earlier push may have left it so, and a retry must not pass for a cure.
    const draft = !item && comparison.outgoing?.kind !== "function" && drafts.get(comparison.onInstance?.id ?? 0);
    const flaw = draft && comparison.outgoing && flawOf(comparison.outgoing, draft);
    entries.push(flaw ? { ...outcome, ...flaw, exitCode: ExitCode.outside } : outcome);
    context.progress(entries.length, steps.length, "Importing");
  }
  await sync.record.save(String(sync.repository.name));
  if (entries.some(({ status }) => status === "pending"))
    context.remark("The push stopped early, and what is pending was not sent. It is safe to run it again.");
  return entries;
}

/** So that the files and the instance hold the same. */
function saveFilled(steps: PushStep[], workspace: Workspace): void {
  const files = steps.flatMap(({ filled }) => (filled ? filesOf(filled, filled) : []));
  if (files.length > 0) saveFiles(files, workspace);
  for (const { comparison, filled } of steps) comparison.local = filled ?? comparison.local;
}

async function pushOne(
  { comparison, entry }: PushStep,
  item: PlaybookOrFunction,
  sync: Sync,
  { remark }: InstanceContext,
): Promise<SyncEntry> {
  try {
    const saved =
      comparison.onInstance &&
      sync.record.keep([
        { path: `${syncTarget(sync).instance}-${comparison.repoPath}.tgz`, content: comparison.onInstance.archive },
      ]);
    const { onInstance, altered, flaw } = await upload(
      sync.soar,
      sync.repository,
      { item, replaced: comparison.onInstance },
      remark,
    );
    // What SOAR altered is recorded as a change on the instance, so that `status` goes on showing it.
    recordAgreement(sync, { ...comparison, onInstance: altered.length > 0 ? { ...onInstance, ...item } : onInstance });
    if (flaw) return { ...entry, ...flaw, id: onInstance.id, saved, exitCode: ExitCode.outside };
    if (altered.length === 0) return { ...entry, status: "pushed", id: onInstance.id, saved };
    const message = hint`it landed, but SOAR changed it as shown; \`soarctl pull\` takes that over`;
    return {
      ...entry,
      status: "altered",
      id: onInstance.id,
      saved,
      message,
      changes: reportedChanges(altered),
      exitCode: ExitCode.outside,
    };
  } catch (error) {
    return { ...entry, status: error instanceof UnconfirmedError ? "unconfirmed" : "failed", ...problemOf(error) };
  }
}
