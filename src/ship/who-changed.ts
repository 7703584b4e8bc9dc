// Which side changed, when the files and the instance differ. The files are ahead only where something shows that they
// carry on from what the instance holds: the sync record, git's history, or a merge.
import { isAncestor } from "../platform/git.ts";
import { fingerprintOf, type InstanceCopy, type PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import type { History, Version } from "./history.ts";
import { holdingOf } from "./holds-change.ts";
import { lineOfWork, onlyCommittedSince } from "./line-of-work.ts";
import { PastRevisions } from "./past-revisions.ts";
import { type Comparison, lastSyncOf, type Sync } from "./sync.ts";
import type { Held, Synced } from "./sync-record.ts";

export type Differing = Comparison & Required<Pick<Comparison, "local" | "outgoing" | "onInstance">>;

type Verdict = Pick<Comparison, "state" | "cause" | "base" | "isKeptThere" | "taken">;

type Evidence = Differing & { history?: History; revisions: PastRevisions };

/** A version that both sides have had. `id` is absent if only git has it now. */
type Shared = PlaybookOrFunction & { id?: number };

const CAUSES = {
  rollback: "it was rolled back there",
  elsewhere: "these files lack what was last synced, as after a switch of branch",
  restored: "the instance has lost the revision that was last synced, as after a restore from a backup",
  shallow: "this clone is shallow, so fetch its full history first, at a shell: `git fetch --unshallow`",
};

export async function whoChanged(comparison: Differing, sync: Sync, history?: History): Promise<Verdict> {
  const { local, outgoing, onInstance } = comparison;
  const evidence = { ...comparison, history, revisions: new PastRevisions(sync, onInstance) };
  const [sent, there] = [fingerprintOf(outgoing), fingerprintOf(onInstance)];
  const recorded = lastSyncOf(sync, comparison);
  const isUntouched = recorded?.local === fingerprintOf(local) && recorded.outgoing === sent;
  const synced = recorded && (isUntouched || (await carriesOn(recorded, evidence))) ? recorded : undefined;
  // Work that came in through git may be what the instance was rolled back from.
  if (synced?.remote === there && synced.id === onInstance.id && (!history || onlyCommittedSince(synced, history)))
    return { state: "ahead" };

  const lastSynced = synced && (await contentOf({ id: synced.id, fingerprint: synced.remote }, evidence));
  const hasNotMoved = synced?.head?.commit === history?.checkout.commit;
  if (isUntouched && hasNotMoved && lastSynced?.id !== undefined) return behind(lastSynced);

  const furthest = await furthestShipped(evidence, synced);
  const shipped = history?.find(local, there);
  // A function is saved in place, so that nothing tells a rollback from a restore.
  const sawSync = synced && (lastSynced?.id !== undefined || local.kind === "function");
  const isBeforeSync = (version: Version) => !!history && !!synced && predates(version, synced, local, history);
  const isRolledBack =
    furthest?.isPastCurrent || (shipped && sawSync && synced.remote !== there && isBeforeSync(shipped));
  if ((shipped || synced?.remote === there) && !isRolledBack) return { state: "ahead" };

  const base =
    furthest && !(lastSynced && isBeforeSync(furthest.version))
      ? furthest.revision
      : (lastSynced ??
        (recorded?.taken && !synced && !history ? await contentOf(recorded.taken.from, evidence) : undefined));
  if (base && fingerprintOf(base) !== there && holdingOf(outgoing, base, onInstance) === "all")
    return { state: "ahead", taken: { from: heldAs(base), to: heldAs(onInstance) } };

  const isRestored = synced && !sawSync && synced.id !== onInstance.id;
  const cause = (
    [
      [isRolledBack, CAUSES.rollback],
      [isRestored, CAUSES.restored],
      [recorded && !synced, CAUSES.elsewhere],
      [history?.checkout.isShallow && !synced, CAUSES.shallow],
    ] as const
  )
    .flatMap(([applies, text]) => (applies ? text : []))
    .join("; ");
  if (!isRestored && base && fingerprintOf(base) === sent) return { ...behind(base), cause };
  if (!isRestored && isUntouched && (!base || synced?.id === onInstance.id))
    return { state: "behind", cause, taken: undefined };
  // Only --force goes on from here, and it gives up what was taken over.
  return { state: base || recorded ? "diverged" : "differs", cause, base: base && heldAs(base), taken: undefined };
}

function behind(base: Shared): Verdict {
  return { state: "behind", base: heldAs(base), isKeptThere: base.id !== undefined, taken: undefined };
}

function heldAs(version: Shared): Held {
  return { id: version.id, fingerprint: fingerprintOf(version) };
}

/** Whether the files descend from the last sync: they were not swapped for another branch's, or for an older copy. */
async function carriesOn(synced: Synced, evidence: Evidence): Promise<boolean> {
  const { local, outgoing, history } = evidence;
  const { continues, mayBeBackAt, wasReset, isOtherBranch } = lineOfWork(local, synced, history);
  if (!continues) return false;
  const [before] = (mayBeBackAt && history?.shipped(local, mayBeBackAt)) || [];
  if (before) {
    const after = await contentOf({ id: synced.id, fingerprint: synced.remote }, evidence);
    const holding = after ? holdingOf(outgoing, before, after) : "lacks some";
    if (holding === "lacks some" || (holding === "reworked" && wasReset && isOtherBranch)) return false;
  }

  // Git keeps no trace of a file that is put back, so what was taken over and not committed is looked for in the files.
  const { taken } = synced;
  if (!taken || history?.find(local, taken.to.fingerprint)) return true;
  if (taken.from.fingerprint === fingerprintOf(outgoing)) return false;
  const [from, to] = await Promise.all([contentOf(taken.from, evidence), contentOf(taken.to, evidence)]);
  if (!from || !to) return true;
  const holding = holdingOf(outgoing, from, to);
  const isPartlyKept = () => holdingOf(outgoing, to, from) === "lacks some";
  return holding === "all" || (!wasReset && (holding === "reworked" || isPartlyKept()));
}

/** From the instance's revisions, or else from git. */
async function contentOf(
  { id, fingerprint }: Held,
  { local, history, revisions }: Evidence,
): Promise<Shared | undefined> {
  const revision = id === undefined ? undefined : await revisions.get(id);
  if (revision && fingerprintOf(revision) === fingerprint) return revision;
  const version = history?.find(local, fingerprint);
  return version && history?.shipped(local, version).find((item) => fingerprintOf(item) === fingerprint);
}

/**
 * Follows the instance's revisions along git's history, to the latest version that it has held. They are matched in order,
 * since a revert brings a version back. What both sides had at a sync with the current content is settled.
 */
async function furthestShipped({ local, onInstance, history, revisions }: Evidence, synced?: Synced) {
  const versions = history?.versionsOf(local).toReversed() ?? [];
  if (!history || versions.length === 0) return undefined;
  const there = fingerprintOf(onInstance);
  const current = history.find(local, there);
  const placeOf = (fingerprint: string, from: number) =>
    versions.findIndex((version, at) => at >= from && history.gives(local, version, fingerprint));
  let furthest: { at: number; revision: InstanceCopy } | undefined;
  for (const revision of await revisions.recent()) {
    const at = placeOf(fingerprintOf(revision), furthest?.at ?? 0);
    const version = versions[at];
    const wasSeen = synced?.remote === there && revision.id <= synced.id;
    if (version && !(wasSeen && (!current || predates(version, synced, local, history)))) furthest = { at, revision };
  }
  if (!furthest) return undefined;
  const version = versions[furthest.at] as Version;
  const isPastCurrent =
    placeOf(there, furthest.at) < 0 && (!current || isAncestor(history.checkout.root, current.commit, version.commit));
  return {
    revision: furthest.revision,
    version,
    isPastCurrent: isPastCurrent && (!!current || synced?.remote === there),
  };
}

/** Whether a version was already in the history at the last sync. */
function predates(version: Version, { head, remote }: Synced, local: PlaybookOrFunction, history: History): boolean {
  const commit = head?.commit ?? history.versionsOf(local).findLast((one) => history.gives(local, one, remote))?.commit;
  return commit === undefined || isAncestor(history.checkout.root, version.commit, commit);
}
