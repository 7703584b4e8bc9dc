import * as z from "zod";
import { diffVersions } from "../../diff/diff.ts";
import { told } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import { compareAll, differingSides, errorEntry, openSync, remotesOf, STATES, syncEntry } from "../../ship/sync.ts";
import { chosenPaths } from "../../ship/working-copy.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import { localPaths, repo, reportExitCode, reportOf, reportText } from "./sync.ts";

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
    const repoPaths = [...sync.copy.locals.keys(), ...[...remotes.keys()].filter(sync.copy.covers)];
    const comparisons = await compareAll(sync, repoPaths, remotes, context);
    if (diff) concealSecretsIn(differingSides(comparisons), await context.outside());
    const entries = comparisons.map((comparison) => {
      const { state, onInstance, outgoing, problem } = comparison;
      if (problem) return errorEntry(comparison, problem);
      if (state === "same") return syncEntry(comparison, state);
      return syncEntry(comparison, state, {
        message: STATES[state],
        changes: diff ? told(diffVersions(onInstance, outgoing).changes) : undefined,
        exitCode: exit_code ? ExitCode.no : undefined,
      });
    });
    return reportOf(sync, entries);
  },
  text: reportText,
  exitCode: reportExitCode,
});
