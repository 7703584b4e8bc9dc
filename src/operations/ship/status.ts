import * as z from "zod";
import { diffVersions } from "../../diff/diff.ts";
import { told } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { concealSecrets } from "./conceal.ts";
import { compareAll, differingSides, localPaths, openSync, remotesOf, repo, STATES } from "./sync.ts";
import { errorLine, lineOf, reportExitCode, reportOf, reportText } from "./sync-report.ts";
import { chosenPaths } from "./working-copy.ts";

export default defineOperation({
  name: "soar_status",
  description:
    "Say which playbooks and custom functions changed here, on the instance, or on both since the last sync.",
  toolset: "ship",
  effect: "read",
  byDefault: true,
  input: z.object({
    paths: localPaths,
    repo,
    diff: z.boolean().optional().describe("Show what a push would change."),
    exit_code: z.boolean().optional().describe("Exit with 1 if anything differs."),
  }),
  shellFields: ["exit_code"],
  command: { words: "status", positionals: ["paths"], examples: ["playbooks", "playbooks --instance prod --diff"] },

  async run({ paths, repo, diff, exit_code }, context) {
    const sync = await openSync(await chosenPaths(paths, context), repo, context);
    const remotes = await remotesOf(sync);
    const places = [...sync.copy.locals.keys(), ...[...remotes.keys()].filter(sync.copy.covers)];
    const comparisons = await compareAll(sync, places, remotes, context);
    if (diff) await concealSecrets(differingSides(comparisons), context);
    const lines = comparisons.map((comparison) => {
      const { state, stored, outgoing, problem } = comparison;
      if (problem) return errorLine(comparison, problem);
      if (state === "same") return lineOf(comparison, state);
      return lineOf(comparison, state, {
        message: STATES[state],
        changes: diff ? told(diffVersions(stored, outgoing).changes) : undefined,
        exitCode: exit_code ? ExitCode.no : undefined,
      });
    });
    return reportOf(sync, lines);
  },
  text: reportText,
  exitCode: reportExitCode,
});
