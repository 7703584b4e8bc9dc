import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import type { Instance } from "../../lint/live/instance.ts";
import { rulesFor } from "../../lint/live/rules.ts";
import { PRESET_NAMES } from "../../lint/presets.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { type CheckBatch, checkPlaybooks } from "../../project/check.ts";
import { Project } from "../../project/project.ts";
import type { Pair } from "../../sources/pair.ts";
import { batchExitCode, paths } from "../batch.ts";
import { FORMATS, reportText } from "./report.ts";

const input = z.object({
  paths,
  strict: z.boolean().optional().describe("Fail on warnings too."),
  preset: z.enum(PRESET_NAMES).optional().describe("In place of the config's."),
  since: z.string().optional().describe("Only what changed since this git revision, and its callers."),
  fix: z.boolean().optional().describe("Apply the fixes that have one right answer."),
  run: z.boolean().optional().describe("Also run each offline, on days that go wrong."),
  live: z
    .boolean()
    .optional()
    .describe("Also check assets, actions, functions, lists and labels against the instance."),
  catalogue: z.string().optional().describe("The same, offline, from a file of `soar catalogue save`."),
  explain: z.string().optional().describe("Describe this rule, or list `all`, and check nothing."),
  format: z.enum(FORMATS).default("text").describe("How to print the findings."),
  rules_file: z.string().optional().describe("The config. Default: the nearest .soarctl-check.yaml."),
  baseline: z.string().optional().describe("The findings to hide. Default: the nearest .soarctl-baseline.json."),
  update_baseline: z.boolean().optional().describe("Record today's findings in the baseline."),
});
export default defineOperation({
  name: "playbook_check",
  description:
    "Find faults in playbooks and custom functions, offline unless `live`. Each finding names the block and the fix.",
  toolset: "playbook",
  effect: "read-files",
  input,
  writingFields: ["fix", "update_baseline"],
  runningFields: ["run"],
  shellFields: ["format", "rules_file", "baseline", "update_baseline"],
  command: {
    words: "check",
    positionals: ["paths"],
    examples: [
      "fixtures/playbooks",
      "fixtures/playbooks --run",
      "--since origin/main --format github",
      "--explain join-never-opens",
    ],
  },

  async run(options, context): Promise<CheckBatch | { page: string }> {
    const { live, catalogue } = options;
    if (live && catalogue !== undefined)
      throw new InputError(
        hint`--live asks the instance, and --catalogue reads a file in its place. Give one of them.`,
      );
    const needsCatalogue = live || catalogue !== undefined;
    const instance = needsCatalogue
      ? await (await import("../../ship/live-rules.ts")).liveInstance(context, options)
      : undefined;
    const saved = async () => (await import("../../ship/live-rules.ts")).savedFillingRules(context, options);
    const rules = instance ? rulesFor(instance) : options.fix ? await saved() : [];
    if (options.explain === undefined)
      return checkPlaybooks(
        { ...options, rules, ...(options.run && { runAll: (pairs) => runAll(pairs, context, instance) }) },
        context,
      );
    const { explain } = await import("../../lint/explain.ts");
    return {
      page: explain(options.explain, (await new Project(context.workspace, options).settingsOf(".")).config?.teamRules),
    };
  },
  text: (result, style, { format }) => ("page" in result ? result.page : reportText(result, format, style)),
  exitCode: (result) => ("page" in result ? ExitCode.ok : batchExitCode(result, ["fail"])),
});

async function runAll(pairs: Pair[], context: Context, instance?: Instance) {
  const { withRunner } = await import("../../run/with-runner.ts");
  const { runForFaults } = await import("../../testing/faults/check-runs.ts");
  return withRunner(context, (runner) => runForFaults(pairs, runner, context, instance));
}
