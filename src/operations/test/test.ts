import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Batch } from "../../project/batch.ts";
import { RUN_LIMITS } from "../../run/limits.ts";
import { withRunner } from "../../run/with-runner.ts";
import type { Outcome } from "../../testing/generate/write-tests.ts";
import type { SuiteResult } from "../../testing/run-suites.ts";
import type { SavedTest } from "../../testing/save-tests.ts";
import { batchExitCode } from "../batch.ts";
import { PAGE_OUTPUT, pageWriter, writtenLine } from "../page-output.ts";
import { WRITING, writesTests, writeTests, writtenTestsText } from "./generate.ts";
import { FORMATS, reportText } from "./report.ts";
import { SAVING, savedLines, saveGiven } from "./save.ts";

type Tested = { playbooks: SuiteResult[]; file?: string; saved?: SavedTest[] };

const input = z.object({
  paths: z
    .array(z.string())
    .default([])
    .describe("Test files, folders, or playbooks whose tests to run. Default: the current folder."),
  name: z.string().optional().describe("Only the tests with this in their name."),
  since: z.string().optional().describe("Only the tests of what changed since this git revision, and of its callers."),
  order: z.boolean().optional().describe("Also replay parallel results in other orders."),
  coverage: z.boolean().optional().describe("Show the blocks, branches and lines of custom code that no test reaches."),
  min_coverage: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe("Fail a playbook whose blocks, branches or lines are covered less than this percentage."),
  lcov: z.string().optional().describe("Write the coverage to this file, as lcov."),
  format: z.enum(FORMATS).default("text").describe("How to print the results."),
  shard: z.string().optional().describe("Only this share of the tests, such as 2/5."),
  watch: z.boolean().optional().describe("Run again whenever a file changes."),
  timeout: z.number().positive().max(600).default(RUN_LIMITS.seconds).describe("The time limit of a test, in seconds."),
  ...SAVING,
  ...WRITING,
  force: PAGE_OUTPUT.force,
});

export default defineOperation({
  name: "playbook_test",
  description:
    "Run the *.test.yaml files of playbooks and custom functions, offline. `soarctl block types test` shows how to write a test.",
  toolset: "playbook",
  effect: "run-code",
  input,
  writingFields: ["save", "generate", "out", "update"],
  shellFields: ["min_coverage", "lcov", "format", "shard", "watch", "timeout", "force", "catalogue"],
  command: {
    words: "test",
    positionals: ["paths"],
    examples: [
      "fixtures/playbooks --coverage",
      "--since origin/main --format github",
      "--name timeout --watch",
      "fixtures/playbooks --out tests.html",
      "Phishing_Triage.json --save '{name: no links, expect: {not_run: [block_url]}}'",
    ],
  },

  run: (options, context) =>
    withRunner(context, async (runner): Promise<Tested | Batch<Outcome>> => {
      if (writesTests(options)) return writeTests(options, runner, context);
      const { lcov: lcovFile, min_coverage: minCoverage } = options;
      const writePage = pageWriter(options, context, hint`For generated tests, add --generate.`);
      const page = writePage && new (await import("../../testing/test-page.ts")).TestPage(context);
      const lines = options.coverage || page !== undefined || lcovFile !== undefined || minCoverage !== undefined;
      const saved = await saveGiven(options, runner, context);
      const suites = await chosenSuites(options, lines, context, saved);
      const { runSuites } = await import("../../testing/run-suites.ts");
      const how = { seconds: options.timeout, otherOrders: options.order, lines, minCoverage, onRun: page?.add };
      const { playbooks, lcov } = await runSuites(suites, runner, context, how);
      if (lcovFile !== undefined) context.workspace.write([{ path: lcovFile, content: lcov }]);
      return { playbooks, saved, file: page && (await writePage?.(await page.text(playbooks))) };
    }),
  text: (result, style, options) =>
    writesTests(options)
      ? writtenTestsText(result as Batch<Outcome>, style)
      : (options.format === "text" ? savedLines((result as Tested).saved) : "") +
        reportText((result as Tested).playbooks, options, style) +
        (options.format === "text" ? writtenLine((result as Tested).file) : ""),
  exitCode: (result) => batchExitCode(result, ["fail", "refused"]),
});

async function chosenSuites(
  { paths, since, name, shard }: z.output<typeof input>,
  needsWholeSuites: boolean,
  { workspace }: Context,
  saved: SavedTest[] = [],
) {
  const { findSuites, inShard, withName } = await import("../../testing/select.ts");
  let suites = findSuites([...paths, ...saved.map(({ file }) => file)], workspace);
  if (suites.length === 0)
    throw new InputError(
      `No test found for ${paths.join(", ") || "the current folder"}. A test file is named NAME.test.yaml.`,
    );
  if (name !== undefined) suites = withName(name, suites);
  if (since !== undefined)
    suites = await (await import("../../testing/changed.ts")).suitesChangedSince(since, suites, workspace);
  return shard === undefined ? suites : inShard(shard, suites, needsWholeSuites);
}
