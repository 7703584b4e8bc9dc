import * as z from "zod";
import type { Side } from "../../diff/merge/conflict.ts";
import { conflictId } from "../../diff/merge/spec-field.ts";
import { defineOperation } from "../../gate/operation.ts";
import { describeError, InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import type { Batch } from "../../project/batch.ts";
import { type MergeResult, mergeThree } from "../../project/merge.ts";
import { batchExitCode, batchText } from "../batch.ts";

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
      "--resolve --take block_ip.asset=theirs",
    ],
  },

  async run(options, context): Promise<Batch<MergeResult>> {
    const { base, ours, theirs, out, take, resolve, force } = options;
    const choices = new Map(
      take.map((choice) => [
        conflictId(choice.replace(/=?(ours|theirs)$/, "")) || "*",
        choice.split("=").at(-1) as Side,
      ]),
    );
    if (resolve && out === undefined) {
      const { resolveConflicts } = await import("../../project/git/resolve-conflicts.ts");
      return resolveConflicts(
        [base, ours, theirs].filter((path) => path !== undefined),
        choices,
        force === true,
        context,
      );
    }
    if (resolve || base === undefined || ours === undefined || theirs === undefined)
      throw new InputError(
        hint`Name three playbooks, BASE OURS THEIRS, and --out FILE.json; or, during a git merge, give only --resolve.`,
      );
    if (out !== undefined && !/\.json$/i.test(out)) throw new InputError(`${out}: the output must be a .json file.`);
    const entry = await mergeThree({ base, ours, theirs }, choices, options, context);
    if (out !== undefined && entry.status === "merged" && [ours, theirs].some((side) => side.startsWith("soar:"))) {
      const { recordMerge } = await import("../../ship/record-merge.ts");
      // The merge is written, and must not be reported as failed.
      await recordMerge({ base, ours, theirs }, out, context).catch((error) =>
        context.remark(
          hint`The merge was not recorded, so \`soarctl push --force\` may be needed: ${describeError(error)}`,
        ),
      );
    }
    return { playbooks: [entry] };
  },
  text: (batch, style) =>
    batch.playbooks.length === 0
      ? "No playbook is in conflict."
      : batchText(batch, style, (entry) => resultLines(entry, style)),
  exitCode: (batch) => batchExitCode(batch, ["conflict"]),
});

function resultLines(result: MergeResult & { path: string }, style: Style): string[] {
  const { path, status, conflicts, settled, remarks, file } = result;
  return [
    `${path}: ${(status === "merged" ? style.good : style.bad)(status)}${file ? "" : " (nothing was written)"}`,
    ...remarks.map((remark) => `  ${remark}`),
    ...settled.map(({ id, kept }) => `  ${style.name(id)}: took ${kept}`),
    ...conflicts.map(
      ({ id, message, kept }) => `  ${style.name(id)}: ${message} ${style.dim(`[holds ${kept} for now]`)}`,
    ),
    ...(conflicts.length > 0 ? [hint`  Run it again with --take ID=ours or --take ID=theirs for each conflict.`] : []),
  ];
}
