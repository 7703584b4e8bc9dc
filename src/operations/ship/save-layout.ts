import * as z from "zod";
import { changeLines, reportedChanges } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { withBlocksMoved } from "../../ship/layout.ts";
import { graphOf, openRevision } from "../../ship/revision.ts";
import { assertWritable } from "../../ship/upload.ts";
import { findOne } from "../../soar/find.ts";
import { importExitCode, importFacts, importText, runImport } from "./import.ts";
import { playbook_id } from "./playbook-id.ts";

export default defineOperation({
  name: "soar_save_playbook_layout",
  description: "Move blocks of a playbook and save it as a new revision, once it is proved that nothing else changes.",
  toolset: "graph",
  effect: "act",
  input: z.object({
    playbook_id,
    node_positions: z
      .record(z.string(), z.object({ x: z.number(), y: z.number() }))
      .describe("{x, y} by block id or name."),
    expected_hash: z.string().optional().describe("Refuse unless the graph summary's hash is still this."),
    dry_run: z.boolean().default(true).describe("Only show the moves."),
  }),
  command: {
    words: "soar playbook save-layout",
    positionals: ["playbook_id", "node_positions"],
    examples: [`local/Phishing_Triage '{"block_url": {"x": 340, "y": 900}}' --no-dry-run`],
  },

  async resolve({ playbook_id, node_positions, expected_hash, dry_run }, context) {
    const revision = await openRevision(playbook_id, context);
    const [before, staleness] = [graphOf(revision), revision.staleness];
    if (staleness) throw new InputError(`${staleness}. Saving this one would undo what came after it.`);
    if (expected_hash !== undefined && expected_hash !== before.playbook.coa.data.hash)
      throw new InputError(`The hash of ${before.name} is not the expected one, so it was changed. Read it again.`);

    const { item, diff } = withBlocksMoved(before, node_positions);
    const { soar, row } = revision;
    const repository = await findOne(soar, "scm", Number(row.scm));
    assertWritable(repository);
    const plan = { soar, repository, item, replaced: revision.item };
    const dryRun = dry_run || diff.status === "same";
    return {
      ...(dryRun ? {} : await importFacts(soar, repository, [plan], context)),
      plan,
      dryRun,
      changes: reportedChanges(diff.changes),
    };
  },
  run: async (_input, context, { plan, dryRun, changes }) => ({
    changes,
    saved: dryRun ? null : await runImport(plan, context),
  }),
  text: ({ changes, saved }, style) =>
    [
      ...changeLines(changes, style),
      saved ? importText(saved, style) : changes.length > 0 ? "A dry run: nothing was saved." : "Nothing moves.",
    ].join("\n"),
  exitCode: ({ saved }) => (saved ? importExitCode(saved) : ExitCode.ok),
});
