import { diffVersions } from "../diff/diff.ts";
import { reportedChanges } from "../diff/text.ts";
import { ExitCode } from "../platform/errors.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { InstanceContext } from "../sources/context.ts";
import { differingSides } from "./compare.ts";
import { compareAll } from "./compare-filled.ts";
import { stateText } from "./state-text.ts";
import { errorEntry, remotesOf, type Sync, syncEntry } from "./sync.ts";

export async function status(
  sync: Sync,
  { diff, exit_code }: { diff?: boolean; exit_code?: boolean },
  context: InstanceContext,
) {
  const remotes = await remotesOf(sync);
  const repoPaths = [...sync.copy.locals.keys(), ...[...remotes.keys()].filter(sync.copy.covers)];
  const comparisons = await compareAll(sync, repoPaths, remotes, context);
  if (diff) concealSecretsIn(differingSides(comparisons), await context.outside());
  return comparisons.map((comparison) => {
    const { state, onInstance, outgoing, filled, problem } = comparison;
    if (problem) return errorEntry(comparison, problem);
    if (state === "same") return syncEntry(comparison, state, { filled: filled?.blocks });
    return syncEntry(comparison, state, {
      message: stateText(comparison),
      changes: diff ? reportedChanges(diffVersions(onInstance, outgoing).changes) : undefined,
      exitCode: exit_code ? ExitCode.no : undefined,
    });
  });
}
