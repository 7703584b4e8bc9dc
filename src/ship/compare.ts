// Each file beside the instance's copy of it.
import { join } from "node:path";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import { type Remote, withProgress } from "../sources/instance.ts";
import { download, fingerprintOf, type PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import { History } from "./history.ts";
import { mapped, withIds } from "./mapping.ts";
import { problemOf } from "./problem.ts";
import { type Comparison, lastSyncOf, type State, type Sync } from "./sync.ts";
import { type Differing, whoChanged } from "./who-changed.ts";

/** The files as they are. `compareAll` also allows for the blocks that a push fills. */
export async function compareAsSaved(
  sync: Sync,
  repoPaths: string[],
  remotes: Map<string, Remote>,
  context: InstanceContext,
): Promise<Comparison[]> {
  const comparisons = await withProgress([...new Set(repoPaths)].sort(), context, (repoPath) =>
    compare(sync, repoPath, remotes.get(repoPath)),
  );
  await findWhoChanged(
    comparisons.filter((one): one is Differing => one.state === "differs" && !one.problem),
    sync,
    context,
  );
  return comparisons;
}

export async function findWhoChanged(differing: Differing[], sync: Sync, context: InstanceContext): Promise<void> {
  const history = await historyOf(differing, sync, context);
  await withProgress(differing, context, async (comparison) => {
    // What cannot be found out stays `differs`, which only --force overrides.
    const unknown = (error: unknown) => ({ cause: `its history could not be read: ${problemOf(error).message}` });
    Object.assign(comparison, await whoChanged(comparison, sync, history).catch(unknown));
  });
}

export function historyOf(
  differing: Differing[],
  sync: Sync,
  { workspace }: InstanceContext,
): Promise<History | undefined> {
  return History.open(
    sync,
    differing.map(({ local }) => local),
    workspace,
  );
}

async function compare(sync: Sync, repoPath: string, remote: Remote | undefined): Promise<Comparison> {
  const found = sync.copy.locals.get(repoPath);
  const path = found?.path ?? join(sync.copy.folder, `${repoPath}.json`);
  const comparison: Comparison = { repoPath, path, state: "differs", local: found?.item };
  try {
    comparison.onInstance = remote && (await download(sync.soar, remote));
    if (found?.problem) return { ...comparison, problem: found.problem };
    comparison.outgoing = found?.item && withIds(mapped(found.item, toInstance(sync.mapping)), sync.ids);
    const [state, synced] = [plainState(sync, comparison), lastSyncOf(sync, comparison)];
    const isSuperseded = state === "same" && comparison.onInstance?.id !== synced?.id;
    return { ...comparison, state, taken: isSuperseded ? undefined : synced?.taken };
  } catch (error) {
    return { ...comparison, problem: problemOf(error) };
  }
}

/** What can be told without any history. */
function plainState({ record, repository }: Sync, { repoPath, local, outgoing, onInstance }: Comparison): State {
  const [here, sent, there] = [local, outgoing, onInstance].map((item) => item && fingerprintOf(item));
  if (sent === there) return "same";
  const synced = record.get(String(repository.name), repoPath);
  if (!onInstance) return synced ? "gone" : "local-only";
  if (!local) return synced ? "deleted" : "remote-only";
  return here === synced?.local && sent === synced?.outgoing && there === synced?.remote ? "same" : "differs";
}

export function differingSides(comparisons: Comparison[]): (PlaybookOrFunction | undefined)[] {
  return comparisons.flatMap(({ state, local, onInstance }) => (state === "same" ? [] : [local, onInstance]));
}
