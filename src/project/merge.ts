// Merges three saved versions of a playbook or custom function, and says what came of it.

import { posix } from "node:path";
import { type Choices, type Conflict, SIDES, type Three } from "../diff/merge/conflict.ts";
import { type Merged, type MergeSide, mergePairs } from "../diff/merge/merge.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Workspace } from "../platform/workspace.ts";
import { playbookFrom } from "../playbook/parse.ts";
import type { Playbook } from "../playbook/schema.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import { type LoadedPlaybook, onlyPlaybook } from "../sources/load.ts";
import { withoutExtension } from "../sources/pair.ts";
import { type PlaybookOrFunction, withBothHalves } from "../sources/playbook-or-function.ts";
import type { Entry } from "./batch.ts";
import { type FunctionSide, mergeFunctionPairs } from "./functions/merge.ts";
import { loadAll, onlyFunction } from "./one-graph.ts";
import { type PairPaths, pairHoldsOther, pathsOf, savePair, type WriteOptions } from "./write.ts";

export interface MergeResult {
  status: "merged" | "conflict";
  conflicts: Conflict[];
  settled: Conflict[];
  remarks: string[];
  /** Absent when nothing was written. */
  file?: string;
}

export async function mergeResultOf(merged: Merged, sides?: Three<MergeSide>): Promise<MergeResult> {
  const { conflicts, settled, remarks } = merged;
  if (conflicts.length > 0) return { status: "conflict", conflicts, settled, remarks };
  return {
    status: "merged",
    conflicts,
    settled,
    remarks: [...remarks, ...(sides ? await newErrors(merged, sides) : [])],
  };
}

/** Two sound changes can add up to a fault, such as a read of a block that no longer runs first. */
async function newErrors({ text }: Merged, sides: Three<MergeSide>): Promise<string[]> {
  if (SIDES.some((side) => sides[side].python === text.python)) return [];
  const { findingsFor } = await import("./findings.ts");
  const errorsIn = async (playbook: Playbook) =>
    (await findingsFor({ playbook })).filter(({ severity }) => severity === "error");
  const errors = await errorsIn(playbookFrom(text.json));
  if (errors.length === 0) return [];
  const known = [...(await errorsIn(sides.ours.playbook)), ...(await errorsIn(sides.theirs.playbook))];
  return errors
    .filter(({ rule, block }) => !known.some((old) => old.rule === rule && old.block === block))
    .map(
      ({ rule, block, message }) =>
        `an error that neither side has, in ${block ?? "the playbook"}: ${message} [${rule}]`,
    );
}

/** A mistyped id must not pass for a decision. */
export function assertChoicesUsed(choices: Choices, merges: Merged[]): void {
  const ids = merges.flatMap(({ conflicts, settled }) => [...conflicts, ...settled].map(({ id }) => id));
  const unknown = [...choices.keys()].find((id) => id !== "*" && !ids.includes(id));
  if (unknown !== undefined)
    throw new InputError(
      `There is no conflict "${unknown}" to settle. The conflicts are: ${ids.join(", ") || "none"}.`,
    );
}

export async function mergeThree(
  references: Three<string>,
  choices: Choices,
  { out, force }: Partial<WriteOptions>,
  context: SourceContext & Concealer,
): Promise<Entry<MergeResult>> {
  const path = out ?? references.ours;
  const label = { path, name: posix.basename(withoutExtension(path.replaceAll("\\", "/"))) };
  let sides: Three<LoadedSide>;
  try {
    const load = (version: keyof Three<string>) => loadSide(references[version], context);
    sides = { base: await load("base"), ours: await load("ours"), theirs: await load("theirs") };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!error.message.includes("is a classic-editor playbook"))
      return { ...label, status: "error", message: error.message };
    context.remark(`Nothing was merged. ${error.message}`);
    return { ...label, status: "classic" };
  }

  concealSecretsIn(Object.values(sides), context);
  const kinds = new Set(Object.values(sides).map(({ kind }) => kind));
  if (kinds.size > 1)
    return { ...label, status: "error", message: `${path}: a playbook cannot be merged with a custom function.` };
  const playbooks = kinds.has("playbook") ? (sides as Three<LoadedPlaybook>) : undefined;
  const merge = (chosen: Choices) =>
    playbooks ? mergePairs(playbooks, chosen) : mergeFunctionPairs(sides as Three<FunctionSide>, chosen);
  const merged = merge(choices);
  assertChoicesUsed(choices, [merged]);
  const result = { ...(!playbooks && { kind: "function" }), ...(await mergeResultOf(merged, playbooks)) };
  if (out === undefined) return { ...label, ...result };
  const target = { ...pathsOf(withoutExtension(out)), jsonPath: out };
  const reason = !force && reasonToKeep(target, merged, sides, { choices, merge }, context.workspace);
  if (reason) throw new InputError(hint`${out}: ${reason}. Choose another file, or add --force.`);
  savePair(target, merged.text, context.workspace);
  return { ...label, ...result, file: out };
}

type LoadedSide = LoadedPlaybook | PlaybookOrFunction;

async function loadSide(reference: string, context: SourceContext): Promise<LoadedSide> {
  const found = await loadAll(reference, context);
  const custom = onlyFunction(found);
  return custom ? withBothHalves(custom) : onlyPlaybook(reference, found);
}

/** The output may replace one of the sides, or what an earlier try at this same merge wrote. */
function reasonToKeep(
  target: PairPaths,
  merged: Merged,
  sides: Three<LoadedSide>,
  { choices, merge }: { choices: Choices; merge(choices: Choices): Merged },
  workspace: Workspace,
): string | undefined {
  const isAt = ({ pair, jsonPath }: LoadedSide) =>
    pair.origin === "disk" && workspace.locate(jsonPath) === workspace.locate(target.jsonPath);
  const replaced = SIDES.find((side) => isAt(sides[side]));
  if (replaced && merged.conflicts.some(({ kept }) => kept !== replaced))
    return `is ${replaced}, and would lose its half of a conflict`;

  const isThere = ({ json, python = "" }: { json: string; python?: string }) =>
    !pairHoldsOther(target, { json, python }, workspace);
  if (replaced || [merged.text, ...Object.values(sides)].some(isThere)) return undefined;
  const earlierChoices = [
    ...[...choices].map((_, at, all) => all.slice(0, at)),
    [],
    ...SIDES.map((side) => [["*", side] as const]),
  ];
  const isEarlierTry = earlierChoices.some((earlier) => isThere(merge(new Map(earlier)).text));
  return isEarlierTry ? undefined : "it or its .py holds other work";
}
