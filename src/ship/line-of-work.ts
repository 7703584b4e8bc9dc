// Whether the files still carry on from their last sync, read from the moves of git's HEAD since then.
import type { HeadMove } from "../platform/git.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import type { Checkout } from "./checkout.ts";
import type { History, Version } from "./history.ts";
import type { Synced } from "./sync-record.ts";

/** These add to the work or rewrite it. Any other move may put other work in its place. */
const CARRY_ON = new Set(["commit", "merge", "pull", "rebase", "cherry-pick", "revert", "am"]);

export interface LineOfWork {
  /** False once HEAD has gone to where that work is not. */
  continues: boolean;
  /** Work that no commit held may have been put aside for this version. Only the files can tell. */
  mayBeBackAt?: Version;
  /** A stash counts too. */
  wasReset?: boolean;
  isOtherBranch?: boolean;
}

export function lineOfWork(item: PlaybookOrFunction, synced: Synced, history: History | undefined): LineOfWork {
  const moves = history ? movesSince(item, synced, history) : [];
  if (!history || moves.slice(1).every(({ command }) => CARRY_ON.has(command))) return { continues: true };

  const versions = history.versionsAt(
    item,
    moves.map(({ commit }) => commit),
  );
  const start = versions[0] as Version;
  // `tip` is the last version that this work is known to have led to, and `own` the commits that it added in a row.
  let [tip, isAway, own] = [start, false, ownCommitsUpTo(history.checkout.moves, moves[0])];
  const switches = moves.slice(1).filter(({ command }) => command === "checkout");
  const isOtherBranch = switches[0]?.from !== switches.at(-1)?.to;
  const wasUncommitted = isOtherBranch && !history.gives(item, start, synced.outgoing);
  let mayBeBackAt: Version | undefined;
  for (const [at, version] of versions.entries()) {
    if (at === 0) continue;
    const { command } = moves[at] as HeadMove;
    const takesBackOwn = !isAway && command === "reset" && own.includes(version.commit) && !isSame(version, tip);
    if (command === "checkout" && wasUncommitted && isSame(tip, start)) mayBeBackAt ??= start;
    if (takesBackOwn) mayBeBackAt = version;
    isAway = !(takesBackOwn || isSame(version, tip) || (!isAway && CARRY_ON.has(command)));
    if (!isAway) tip = version;
    own = command === "commit" ? [...own, version.commit] : [version.commit];
  }
  const continues = !isAway || history.versionsOf(item).some((version) => isSame(version, tip));
  return {
    continues,
    mayBeBackAt,
    isOtherBranch,
    wasReset: moves.some(({ command }, at) => at > 0 && command === "reset"),
  };
}

export function onlyCommittedSince({ head }: Synced, { checkout }: History): boolean {
  return (
    loggedSince(head, checkout)
      ?.slice(1)
      .every(({ command }) => command === "commit") === true
  );
}

/** Undefined if the reflog has expired, or is another clone's. */
function loggedSince(head: Synced["head"], { moves, commit }: Checkout): HeadMove[] | undefined {
  const isLogged = head && moves[head.moves - 1]?.commit === head.commit && moves.at(-1)?.commit === commit;
  return isLogged ? moves.slice(head.moves - 1) : undefined;
}

/** The first is where HEAD was at the sync. */
function movesSince(item: PlaybookOrFunction, { head, outgoing }: Synced, history: History): HeadMove[] {
  const { moves, commit } = history.checkout;
  if (head)
    return (
      loggedSince(head, history.checkout) ??
      [...new Set([head.commit, commit])].map((one) => ({ commit: one, command: "checkout" }))
    );
  // A sync from before the first commit, or by the first release, is placed at the first commit that holds it.
  if (moves.slice(1).every(({ command }) => CARRY_ON.has(command))) return [];
  const recent = moves.slice(-200);
  const versions = history.versionsAt(
    item,
    recent.map((move) => move.commit),
  );
  const first = versions.findIndex((version) => history.gives(item, version, outgoing));
  return first < 0 ? [] : recent.slice(first);
}

/** The commits that were made here in a row up to a move, and the one that they started from. */
function ownCommitsUpTo(moves: HeadMove[], last: HeadMove | undefined): string[] {
  const before = moves.slice(0, moves.indexOf(last as HeadMove) + 1);
  const start = before.findLastIndex(({ command }) => command !== "commit");
  return before.slice(Math.max(start, 0)).map(({ commit }) => commit);
}

function isSame(a: Version, b: Version): boolean {
  return a.blobs[0] === b.blobs[0] && a.blobs[1] === b.blobs[1];
}
