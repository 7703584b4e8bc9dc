import { posix } from "node:path";
import * as z from "zod";
import { type Choices, SIDES, type Side, type Three } from "../../diff/merge/conflict.ts";
import { type Merged, mergePairs } from "../../diff/merge/merge.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { type LoadedPlaybook, loadOnePlaybook } from "../../sources/load.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { holdsOther, type PairPaths, pathsOf, savePair } from "../../sources/save.ts";
import { type Batch, batchExitCode, batchText, type Entry } from "../batch.ts";
import { assertChoicesUsed, type MergeVerdict, verdictLines, verdictOf } from "./merge-verdict.ts";
import { concealSecretsIn } from "./secrets.ts";

const input = z.object({
  base: z.string().optional().describe("The common ancestor: a playbook file, archive or REV:path."),
  ours: z.string().optional().describe("Our version."),
  theirs: z.string().optional().describe("Their version."),
  out: z.string().optional().describe("The .json to write, with its .py. Without it, only report."),
  take: z
    .array(z.string().regex(/^(.+=)?(ours|theirs)$/s, "must be ID=ours, ID=theirs, ours or theirs"))
    .default([])
    .describe("Settle a conflict: ID=ours or ID=theirs. A side alone settles all the rest."),
  resolve: z.boolean().optional().describe("Instead: rebuild and stage the playbooks that git left in conflict."),
  force: z.boolean().optional().describe("Replace files that hold other work."),
});

export default defineOperation({
  name: "playbook_merge",
  description:
    "Merge two versions of a playbook by block and field, then compile. Layout never conflicts, and a hand edit is never dropped.",
  toolset: "review",
  effect: "read-files",
  input,
  writingFields: ["out", "force", "resolve"],
  shellFields: ["resolve"],
  command: {
    words: "merge",
    positionals: ["base", "ours", "theirs"],
    examples: [
      "base/Triage.json ours/Triage.json theirs/Triage.json --out Triage.json",
      "--resolve",
      "--resolve --take block_ip.connectorConfigs=theirs",
    ],
  },

  async run(options, context): Promise<Batch<MergeVerdict>> {
    const { base, ours, theirs, out, take, resolve, force } = options;
    const choices = new Map(
      take.map((choice) => [choice.replace(/=?(ours|theirs)$/, "") || "*", choice.split("=").at(-1) as Side]),
    );
    if (resolve && out === undefined) {
      const { resolveConflicts } = await import("./merge-resolve.ts");
      return resolveConflicts(
        [base, ours, theirs].filter((path) => path !== undefined),
        choices,
        force === true,
        context,
      );
    }
    if (resolve || base === undefined || ours === undefined || theirs === undefined)
      throw new InputError(
        "Name three playbooks, BASE OURS THEIRS, and --out FILE.json; or, during a git merge, give only --resolve.",
      );
    if (out !== undefined && !/\.json$/i.test(out)) throw new InputError(`${out}: the output must be a .json file.`);
    return { playbooks: [await mergeThree({ base, ours, theirs }, choices, options, context)] };
  },
  text: (batch, style) =>
    batch.playbooks.length === 0
      ? "No playbook is in conflict."
      : batchText(batch, style, (entry) => verdictLines(entry, style)),
  exitCode: (batch) => batchExitCode(batch, ["conflict"]),
});

async function mergeThree(
  references: Three<string>,
  choices: Choices,
  { out, force }: z.output<typeof input>,
  context: Context,
): Promise<Entry<MergeVerdict>> {
  const path = out ?? references.ours;
  const identity = { path, name: posix.basename(withoutExtension(path.replaceAll("\\", "/"))) };
  let sides: Three<LoadedPlaybook>;
  try {
    const load = (version: keyof Three<string>) => loadOnePlaybook(references[version], context);
    sides = { base: await load("base"), ours: await load("ours"), theirs: await load("theirs") };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!error.message.includes("is a classic-editor playbook"))
      return { ...identity, status: "error", message: error.message };
    context.remark(`Nothing was merged. ${error.message}`);
    return { ...identity, status: "classic" };
  }

  concealSecretsIn(Object.values(sides), context);
  const merged = mergePairs(sides, choices);
  assertChoicesUsed(choices, [merged]);
  const verdict = await verdictOf(merged, sides);
  if (out === undefined) return { ...identity, ...verdict };
  const target = { ...pathsOf(withoutExtension(out)), jsonPath: out };
  const reason = !force && reasonToKeep(target, merged, sides, choices, context.workspace);
  if (reason) throw new InputError(`${out}: ${reason}. Choose another file, or add --force.`);
  savePair(target, merged.text, context.workspace);
  return { ...identity, ...verdict, file: out };
}

/** The output may replace one of the sides, or what an earlier try at this same merge wrote. */
function reasonToKeep(
  target: PairPaths,
  merged: Merged,
  sides: Three<LoadedPlaybook>,
  choices: Choices,
  workspace: Workspace,
): string | undefined {
  const isAt = ({ pair, jsonPath }: LoadedPlaybook) =>
    pair.origin === "disk" && workspace.locate(jsonPath) === workspace.locate(target.jsonPath);
  const replaced = SIDES.find((side) => isAt(sides[side]));
  if (replaced && merged.conflicts.some(({ kept }) => kept !== replaced))
    return `is ${replaced}, and would lose its half of a conflict`;

  const isThere = ({ json, python = "" }: { json: string; python?: string }) =>
    !holdsOther(target.jsonPath, json, workspace) && !holdsOther(target.pythonPath, python, workspace);
  if (replaced || [merged.text, ...Object.values(sides)].some(isThere)) return undefined;
  const earlierChoices = [
    ...[...choices].map((_, at, all) => all.slice(0, at)),
    [],
    ...SIDES.map((side) => [["*", side] as const]),
  ];
  const isEarlierTry = earlierChoices.some((earlier) => isThere(mergePairs(sides, new Map(earlier)).text));
  return isEarlierTry ? undefined : "it or its .py holds other work";
}
