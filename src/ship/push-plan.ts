// What a push would do, and every reason not to.

import { posix } from "node:path";
import { calleesFirst } from "../analysis/calls.ts";
import { diffVersions } from "../diff/diff.ts";
import { reportedChanges } from "../diff/text.ts";
import type { Finding } from "../lint/rule.ts";
import { incompleteBlock } from "../lint/rules/incomplete-block.ts";
import { ExitCode, InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { callsFrom } from "../project/calls.ts";
import { toInstance } from "../refactor/instance-names.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { InstanceContext } from "../sources/context.ts";
import { type Remote, repoPathOf } from "../sources/instance.ts";
import { type PlaybookOrFunction, restTypeOf } from "../sources/playbook-or-function.ts";
import { compareAsSaved, differingSides } from "./compare.ts";
import { fillOutgoing, formsFor, judgeWithFills } from "./compare-filled.ts";
import { checkBeforePush, instanceAfter } from "./push-check.ts";
import { mergeAdvice, stateText } from "./state-text.ts";
import {
  type Comparison,
  errorEntry,
  refusedEntry,
  remotesOf,
  type Sync,
  type SyncEntry,
  syncEntry,
  syncTarget,
} from "./sync.ts";
import { type WorkingCopy, wholeFolder } from "./working-copy.ts";

export interface PushStep {
  comparison: Comparison;
  entry: SyncEntry;
  /** Set if it is to be imported. */
  item?: PlaybookOrFunction;
  /** The local item with its blocks filled, if any needed that. */
  filled?: PlaybookOrFunction;
}

/** In the order of import: each after the custom functions and children that it calls. */
export async function planPush(
  sync: Sync,
  { force, live }: { force?: boolean; live: boolean },
  context: InstanceContext,
): Promise<PushStep[]> {
  const { copy } = sync;
  if (copy.locals.size === 0)
    throw new InputError("No playbook found. Name a playbook's .json, or a folder that holds some.");
  const remotes = await remotesOf(sync);
  if (copy.isOnDisk) addMissingCallees(sync, remotes, context);
  const comparisons = await compareAsSaved(sync, [...copy.locals.keys()], remotes, context);
  const differing = comparisons.filter(({ state, problem }) => state !== "same" && !problem);
  const instance = await instanceAfter(
    differing.flatMap(({ local }) => local ?? []),
    sync,
    live,
    context.remark,
  );
  if (instance) fillOutgoing(differing, instance, sync);
  const forms = instance ?? (await formsFor(differing, sync, context));
  if (forms) await judgeWithFills(differing, forms, sync, context);
  concealSecretsIn(differingSides(comparisons), await context.outside());
  const namesakes = new Map(
    [...remotes.keys()]
      .filter((repoPath) => !copy.locals.has(repoPath))
      .map((repoPath) => [posix.basename(repoPath), repoPath]),
  );

  const steps = comparisons.map((comparison): PushStep => {
    const { state, repoPath, problem, onInstance, outgoing } = comparison;
    if (problem) return { comparison, entry: errorEntry(comparison, problem) };
    if (state === "same" || !outgoing) return { comparison, entry: syncEntry(comparison, "unchanged") };
    const objection = !force && objectionTo(comparison, sync, namesakes.get(posix.basename(repoPath)));
    if (objection) return { comparison, entry: refusedEntry(comparison, objection) };
    const changes = reportedChanges(diffVersions(onInstance, outgoing).changes);
    return {
      comparison,
      item: outgoing,
      entry: syncEntry(comparison, "pending", { message: onInstance ? undefined : `new, as "${repoPath}"`, changes }),
    };
  });

  for (const step of steps) {
    const filled = step.entry.exitCode ? undefined : step.comparison.filled;
    if (!filled) continue;
    step.filled = filled.item;
    step.entry.filled = filled.blocks;
    context.remark(`${step.entry.path}: ${filled.blocks.join(", ")} filled from ${syncTarget(sync).instance}.`);
  }
  const sourceOf = ({ filled, comparison }: PushStep) => filled ?? comparison.local;
  const sent = steps.flatMap((step) => (step.item && sourceOf(step)) || []);
  const findings = await checkBeforePush(sent, sync, live ? instance : undefined, context);
  for (const step of steps) {
    step.entry.findings = findings.get(sourceOf(step));
    const fault = faultAmong(step.entry.findings ?? []);
    const message = hint`${fault}; fix that, or accept it with \`check --update-baseline\``;
    if (fault) Object.assign(step.entry, { status: "refused", message, exitCode: ExitCode.no });
  }
  const byRepoPath = new Map(steps.map((step) => [step.comparison.repoPath, step]));
  return calleesFirst(steps, ({ comparison }) =>
    calleesOf(comparison.local, sync).flatMap((repoPath) => byRepoPath.get(repoPath) ?? []),
  );
}

function faultAmong(findings: Finding[]): string | undefined {
  if (findings.some(({ severity }) => severity === "error")) return hint`it fails \`soarctl check\``;
  const isIncomplete = findings.some(({ rule }) => rule === incompleteBlock.name);
  return isIncomplete ? "it has a block that could not be filled from the instance" : undefined;
}

function objectionTo(comparison: Comparison, sync: Sync, namesake: string | undefined): string | undefined {
  const { state, repoPath, local } = comparison;
  if (state === "behind") return hint`${stateText(comparison)}; pull first, or undo that change with --force`;
  if (state === "gone") return hint`${stateText(comparison)}; delete it here too, or bring it back with --force`;
  if (state === "diverged" || state === "differs")
    return hint`${stateText(comparison)}; ${mergeAdvice(comparison, sync)}, or send yours anyway with --force`;
  // SOAR cannot delete a playbook, so a copy made under the wrong name would stay for good.
  if (state === "local-only" && local?.kind !== "function" && namesake)
    return hint`it would be a new playbook "${repoPath}" beside "${namesake}"; name the folder that stands for the repository, or add it with --force`;
  return undefined;
}

/** The paths of what an item calls in the repository that it is pushed to. */
function calleesOf(item: PlaybookOrFunction | undefined, { mapping, repository }: Sync): string[] {
  const rename = toInstance(mapping);
  return (item ? callsFrom(item) : [])
    .filter((call) => call.repository === undefined || rename("repositories", call.repository) === repository.name)
    .map(({ kind, name }) => repoPathOf(restTypeOf({ kind }), name));
}

/** Takes along from the folder whatever the chosen ones call and the instance lacks. */
function addMissingCallees(sync: Sync, remotes: Map<string, Remote>, { workspace }: InstanceContext): void {
  const { locals, folder } = sync.copy;
  let whole: WorkingCopy | undefined;
  for (const { item } of locals.values()) {
    for (const repoPath of calleesOf(item, sync).filter((callee) => !remotes.has(callee) && !locals.has(callee))) {
      whole ??= wholeFolder(folder, workspace);
      const callee = whole.locals.get(repoPath);
      if (callee) locals.set(repoPath, callee);
    }
  }
}
