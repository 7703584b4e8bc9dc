// What a push would do, and every reason not to.

import { posix } from "node:path";
import { calleesFirst, callsOf } from "../../analysis/calls.ts";
import { diffVersions } from "../../diff/diff.ts";
import { told } from "../../diff/text.ts";
import type { Context } from "../../gate/operation.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { toInstance } from "../../refactor/instance-names.ts";
import { type ItemType, placeOf, type Remote } from "../../sources/instance.ts";
import type { Item } from "../../sources/item.ts";
import { concealSecrets } from "./conceal.ts";
import { checkAll } from "./push-check.ts";
import { type Comparison, compareAll, differingSides, remotesOf, STATES, type Sync } from "./sync.ts";
import { errorLine, type Line, lineOf, refusedLine } from "./sync-report.ts";
import { type WorkingCopy, wholeFolder } from "./working-copy.ts";

export interface Step {
  comparison: Comparison;
  line: Line;
  /** Set if it is to be imported. */
  item?: Item;
}

/** In the order of import: each after the custom functions and children that it calls. */
export async function planPush(
  sync: Sync,
  { force, live }: { force?: boolean; live: boolean },
  context: Context,
): Promise<Step[]> {
  const { copy } = sync;
  if (copy.locals.size === 0)
    throw new InputError("No playbook found. Name a playbook's .json, or a folder that holds some.");
  const remotes = await remotesOf(sync);
  if (copy.isOnDisk) addMissingCallees(sync, remotes, context);
  const comparisons = await compareAll(sync, [...copy.locals.keys()], remotes, context);
  await concealSecrets(differingSides(comparisons), context);
  const namesakes = new Map(
    [...remotes.keys()].filter((place) => !copy.locals.has(place)).map((place) => [posix.basename(place), place]),
  );

  const steps = comparisons.map((comparison): Step => {
    const { state, place, problem, stored, outgoing } = comparison;
    if (problem) return { comparison, line: errorLine(comparison, problem) };
    if (state === "same" || !outgoing) return { comparison, line: lineOf(comparison, "unchanged") };
    const objection = !force && objectionTo(comparison, namesakes.get(posix.basename(place)));
    if (objection) return { comparison, line: refusedLine(comparison, objection) };
    const changes = told(diffVersions(stored, outgoing).changes);
    return {
      comparison,
      item: outgoing,
      line: lineOf(comparison, "pending", { message: stored ? undefined : `new, as "${place}"`, changes }),
    };
  });

  const sent = steps.flatMap(({ item, comparison }) => (item && comparison.local) || []);
  const findings = await checkAll(sent, sync, live, context);
  for (const { line, comparison } of steps) {
    line.findings = findings.get(comparison.local);
    if (line.findings?.some(({ severity }) => severity === "error"))
      Object.assign(line, {
        status: "refused",
        message: "it fails `soarctl check`; fix that, or accept it with `check --update-baseline`",
        exitCode: ExitCode.no,
      });
  }
  const byPlace = new Map(steps.map((step) => [step.comparison.place, step]));
  return calleesFirst(steps, ({ comparison }) =>
    calleesOf(comparison.local, sync).flatMap((place) => byPlace.get(place) ?? []),
  );
}

function objectionTo({ state, place, local }: Comparison, namesake: string | undefined): string | undefined {
  if (state === "behind") return `${STATES.behind}; pull first, or undo that change with --force`;
  if (state === "diverged" || state === "gone")
    return `${STATES[state]}; see \`soarctl status --diff\`, and send yours anyway with --force`;
  // SOAR cannot delete a playbook, so a copy made under the wrong name would stay for good.
  if (state === "local-only" && local?.kind !== "function" && namesake)
    return `it would be a new playbook "${place}" beside "${namesake}"; name the folder that stands for the repository, or add it with --force`;
  return undefined;
}

/** The places of what an item calls in the repository that it is pushed to. */
function calleesOf(item: Item | undefined, { mapping, repository }: Sync): string[] {
  if (!item) return [];
  const { functions, playbooks } = callsOf(item.kind === "playbook" ? item.playbook : undefined, item.python);
  const places = (type: ItemType, callees: Set<string>) =>
    [...callees].flatMap((callee) => {
      const [, home, name = callee] = /^([^/]+)\/(.+)$/s.exec(callee) ?? [];
      return home === undefined || toInstance(mapping)("repositories", home) === repository.name
        ? placeOf(type, name)
        : [];
    });
  return [...places("custom_function", functions), ...places("playbook", playbooks)];
}

/** Takes along from the folder whatever the chosen ones call and the instance lacks. */
function addMissingCallees(sync: Sync, remotes: Map<string, Remote>, { workspace }: Context): void {
  const { locals, folder } = sync.copy;
  let whole: WorkingCopy | undefined;
  for (const { item } of locals.values()) {
    for (const place of calleesOf(item, sync).filter((callee) => !remotes.has(callee) && !locals.has(callee))) {
      whole ??= wholeFolder(folder, workspace);
      const callee = whole.locals.get(place);
      if (callee) locals.set(place, callee);
    }
  }
}
