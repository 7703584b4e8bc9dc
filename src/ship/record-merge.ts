// A conflict that was settled against the instance's side leaves no trace in the files, so the merge is recorded.
import { dirname } from "node:path";
import type { Three } from "../diff/merge/conflict.ts";
import type { InstanceContext } from "../sources/context.ts";
import { folderAbove } from "../sources/disk.ts";
import { loadOnePlaybook } from "../sources/load.ts";
import { fingerprintOf, withBothHalves } from "../sources/playbook-or-function.ts";
import { compareAll } from "./compare-filled.ts";
import { openSync, recordAgreement, remotesOf } from "./sync.ts";
import { SYNC_FILE } from "./sync-record.ts";
import { chosenPaths } from "./working-copy.ts";

/** Does nothing unless one side of the merge is what the instance holds now, and its base is the one that both had. */
export async function recordMerge(references: Three<string>, out: string, context: InstanceContext): Promise<void> {
  const side = [references.theirs, references.ours].find((reference) => reference.startsWith("soar:"));
  if (!side || folderAbove(dirname(out), SYNC_FILE, context.workspace) === undefined) return;
  const sync = await openSync(await chosenPaths([out], context), undefined, context);
  const [comparison] = await compareAll(sync, [...sync.copy.locals.keys()], await remotesOf(sync), context);
  const { base, onInstance } = comparison ?? {};
  if (comparison?.state !== "diverged" || !base || !onInstance) return;
  const fingerprintAt = async (reference: string) =>
    fingerprintOf(withBothHalves(await loadOnePlaybook(reference, context)));
  const to = { id: onInstance.id, fingerprint: fingerprintOf(onInstance) };
  if ((await fingerprintAt(side)) !== to.fingerprint || (await fingerprintAt(references.base)) !== base.fingerprint)
    return;
  // As if it had been pulled, and then edited.
  recordAgreement(sync, { ...comparison, local: onInstance, outgoing: onInstance, taken: { from: base, to } });
  await sync.record.save(String(sync.repository.name));
}
