// A push fills incomplete blocks, and a pipeline cannot commit the result. So the instance may hold the files' own version, filled.
import { Instance } from "../lint/live/instance.ts";
import { describeError, OutsideError } from "../platform/errors.ts";
import { blocksOf } from "../playbook/blocks.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import type { Remote } from "../sources/instance.ts";
import { fingerprintOf } from "../sources/playbook-or-function.ts";
import { fetchForms } from "./catalogue.ts";
import { compareAsSaved, findWhoChanged } from "./compare.ts";
import { History } from "./history.ts";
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
  // The instance's copy has the blocks of whichever earlier version was pushed. Both sides have the instance's names.
  const blocks = differing
    .flatMap(({ outgoing, onInstance }) => [outgoing, onInstance])
    .flatMap((item) => (item?.kind === "playbook" ? blocksOf(item.playbook) : []));
  const forms = await fetchForms(sync.soar, blocks, toInstance({})).catch((error) => {
    if (!(error instanceof OutsideError)) throw error;
    context.remark(`Blocks that a push filled may show as changes: ${describeError(error)}`);
  });
  if (forms) await allowForFills(differing, new Instance(forms, toInstance(sync.mapping)), sync, context);
  return comparisons;
}

/** Makes each comparison that of the playbook as it would be sent, with its blocks filled. */
export async function allowForFills(
  differing: Comparison[],
  instance: Instance,
  sync: Sync,
  context: InstanceContext,
): Promise<void> {
  for (const comparison of differing) {
    const { local, onInstance } = comparison;
    comparison.filled = local && filledFrom(instance, local);
    if (!comparison.filled) continue;
    comparison.outgoing = withIds(mapped(comparison.filled.item, instance.rename), sync.ids);
    if (onInstance && fingerprintOf(onInstance) === fingerprintOf(comparison.outgoing)) comparison.state = "same";
  }
  // The instance may hold a version from git's history that an earlier push filled, or have been rolled back from one.
  const filling: Sync = { ...sync, filled: (item) => filledFrom(instance, item)?.item };
  const inState = (...states: State[]) =>
    differing.filter((one): one is Differing => states.includes(one.state) && one.local?.kind === "playbook");
  const ahead = inState("ahead");
  const history = await History.open(
    filling,
    ahead.map(({ local }) => local),
    context.workspace,
  );
  const unclear = [...inState("differs", "diverged"), ...ahead.filter(({ local }) => history?.hasFilledVersion(local))];
  for (const comparison of unclear) Object.assign(comparison, { state: "differs", cause: undefined, base: undefined });
  await findWhoChanged(unclear, filling, context);
}
