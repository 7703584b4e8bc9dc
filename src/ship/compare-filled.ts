// A push fills incomplete blocks, and a pipeline cannot commit the result. So the instance may hold the files' own version, filled.
import { Instance } from "../lint/live/instance.ts";
import { describeError, OutsideError } from "../platform/errors.ts";
import { blocksOf } from "../playbook/blocks.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import type { Remote } from "../sources/instance.ts";
import { fingerprintOf, type PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import { fetchForms } from "./catalogue.ts";
import { compareAsSaved, findWhoChanged, historyOf } from "./compare.ts";
import { mapped, withIds } from "./mapping.ts";
import { filledFrom } from "./push-fill.ts";
import type { Comparison, State, Sync } from "./sync.ts";
import type { Differing } from "./who-changed.ts";

/** Each file, as a push would send it, beside the instance's copy. */
export async function compareAll(
  sync: Sync,
  repoPaths: string[],
  remotes: Map<string, Remote>,
  context: InstanceContext,
): Promise<Comparison[]> {
  const comparisons = await compareAsSaved(sync, repoPaths, remotes, context);
  const differing = comparisons.filter(
    ({ state, problem, outgoing, onInstance }) => state !== "same" && !problem && outgoing && onInstance,
  );
  const instance = await formsFor(differing, sync, context);
  if (instance) {
    fillOutgoing(differing, instance, sync);
    await judgeWithFills(differing, instance, sync, context);
  }
  return comparisons;
}

/** What the instance would fill into these playbooks, and into each version that it may have held. */
export async function formsFor(
  differing: Comparison[],
  sync: Sync,
  context: InstanceContext,
): Promise<Instance | undefined> {
  const shared = playbooksThatAre(differing, ["ahead", "behind", "differs", "diverged"]);
  const history = await historyOf(shared, sync, context);
  // All of these have the instance's names.
  const blocks = shared.flatMap(({ local, outgoing, onInstance }) =>
    [
      outgoing,
      onInstance,
      ...(history?.versionsOf(local).flatMap((version) => history.shipped(local, version)) ?? []),
    ].flatMap((item) => (item.kind === "playbook" ? blocksOf(item.playbook) : [])),
  );
  try {
    return new Instance(await fetchForms(sync.soar, blocks, toInstance({})), toInstance(sync.mapping));
  } catch (error) {
    if (!(error instanceof OutsideError)) throw error;
    context.remark(`Blocks that a push filled may show as changes: ${describeError(error)}`);
    return undefined;
  }
}

/** Makes each comparison that of the playbook as it would be sent, with its blocks filled. */
export function fillOutgoing(differing: Comparison[], instance: Instance, sync: Sync): void {
  for (const comparison of differing) {
    const { local, onInstance } = comparison;
    comparison.filled = local && filledFrom(instance, local);
    if (!comparison.filled) continue;
    comparison.outgoing = withIds(mapped(comparison.filled.item, instance.rename), sync.ids);
    if (onInstance && fingerprintOf(onInstance) === fingerprintOf(comparison.outgoing)) comparison.state = "same";
  }
}

/** The instance may hold a version from git's history that an earlier push filled, or have been rolled back from one. */
export async function judgeWithFills(
  differing: Comparison[],
  instance: Instance,
  sync: Sync,
  context: InstanceContext,
): Promise<void> {
  const filled = (item: PlaybookOrFunction) => filledFrom(instance, item)?.item;
  const ahead = playbooksThatAre(differing, ["ahead"]);
  const history = await historyOf(ahead, sync, context);
  const unclear = [
    ...playbooksThatAre(differing, ["differs", "diverged"]),
    ...ahead.filter(({ local }) => history?.sourcesOf(local).some(filled)),
  ];
  for (const comparison of unclear) Object.assign(comparison, { state: "differs", cause: undefined, base: undefined });
  await findWhoChanged(unclear, { ...sync, filled }, context);
}

function playbooksThatAre(comparisons: Comparison[], states: State[]): Differing[] {
  return comparisons.filter((one): one is Differing => states.includes(one.state) && one.local?.kind === "playbook");
}
