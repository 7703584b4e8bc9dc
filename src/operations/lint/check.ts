import { existsSync } from "node:fs";
import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { PRESET_NAMES } from "../../lint/presets.ts";
import type { Finding } from "../../lint/rule.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import type { Loaded } from "../../sources/load.ts";
import { type Batch, batchExitCode, paths, requirePlaybooks, visitPairs } from "../batch.ts";
import { isFolder } from "./place.ts";
import { Project } from "./project.ts";
import { FORMATS, reportText, type Verdict } from "./report.ts";
import { findTargets, loaderSince, type Target } from "./targets.ts";
import { updateBaselines } from "./update-baseline.ts";
import { findingsOf, verdictOf } from "./verdict.ts";

const input = z.object({
  paths,
  strict: z.boolean().optional().describe("Fail on warnings too."),
  preset: z.enum(PRESET_NAMES).optional().describe("In place of the config's."),
  since: z.string().optional().describe("Only what changed since this git revision, and its callers."),
  fix: z.boolean().optional().describe("Apply the fixes that have one right answer."),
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
type Input = z.output<typeof input>;

export default defineOperation({
  name: "playbook_check",
  description:
    "Find faults in playbooks and custom functions, offline unless `live`. Each finding names the block and the fix.",
  toolset: "playbook",
  effect: "read-files",
  input,
  writingFields: ["fix", "update_baseline"],
  shellFields: ["format", "rules_file", "baseline", "update_baseline"],
  command: {
    words: "check",
    positionals: ["paths"],
    examples: ["fixtures/playbooks", "--since origin/main --format github", "--explain join-never-opens"],
  },

  async run(options, context): Promise<Batch<Verdict> | { page: string }> {
    const { live, catalogue } = options;
    if (live && catalogue !== undefined)
      throw new InputError("--live asks the instance, and --catalogue reads a file in its place. Give one of them.");
    const needsCatalogue = live || catalogue !== undefined;
    const rules = needsCatalogue ? await (await import("../ship/catalogue.ts")).liveRules(context, options) : [];
    const project = new Project(context.workspace, { ...options, rules });
    if (options.explain === undefined) return check(options, project, context);
    const { explain } = await import("../../lint/explain.ts");
    return { page: explain(options.explain, (await project.placeOf(".")).config?.teamRules) };
  },
  text: (result, style, { format }) => ("page" in result ? result.page : reportText(result, format, style)),
  exitCode: (result) => ("page" in result ? ExitCode.ok : batchExitCode(result, ["fail"])),
});

async function check(options: Input, project: Project, context: Context): Promise<Batch<Verdict>> {
  const { paths, strict, since, baseline, update_baseline: updatesBaseline } = options;
  if (baseline !== undefined && !updatesBaseline && !existsSync(context.workspace.locate(baseline)))
    throw new InputError(`${baseline}: no such file. Add --update-baseline to write it.`);
  const { targets, ignored } = await findTargets(paths, project, context);
  const fixer = options.fix ? await import("./fix.ts") : undefined;
  const recorded = new Map<Target, Finding[]>();
  let hasFunctions = false;

  const visit = (loaded: Loaded): Verdict | { status: "classic" } | undefined => {
    if (loaded.kind === "classic") return { status: "classic" };
    const target = targets.get(loaded.pair) as Target;
    const find = (files: Loaded) => findingsOf(files, target, project);
    const { findings: all, fixed } = fixer?.fix(loaded, find, context) ?? { findings: find(loaded), fixed: 0 };
    if (updatesBaseline) recorded.set(target, all);
    hasFunctions ||= loaded.kind === "function";
    const shown = updatesBaseline ? [] : project.notInBaseline(all, target.path, target.place);
    const verdict = verdictOf(loaded, all, shown, strict);
    return verdict && fixed > 0 ? { ...verdict, fixed } : verdict;
  };

  const pairs = [...targets.keys()];
  const load = since === undefined ? undefined : await loaderSince(since, targets, context);
  const threads = isWorthSharing(pairs.length, options, context) ? await import("./second-thread.ts") : undefined;
  const batch = threads
    ? await threads.onTwoThreads(pairs, { root: context.workspace.root, options }, (some, claim) =>
        visitPairs<Verdict>(some, visit, claim),
      )
    : await visitPairs<Verdict>(pairs, visit, load);
  if (updatesBaseline) updateBaselines(recorded, paths, project, context);
  const mayBeEmpty = since !== undefined || (batch.playbooks.length === 0 && (ignored > 0 || hasFunctions));
  return mayBeEmpty ? { playbooks: batch.playbooks } : requirePlaybooks(batch, paths, context);
}

/** A second thread takes as long to warm up as this many playbooks take to check. It only reads, and only a person's folders. */
const MANY_PAIRS = 300;

function isWorthSharing(size: number, options: Input, { shell, workspace }: Context): boolean {
  const { paths, fix, update_baseline, since, live, catalogue } = options;
  const isPlain = !fix && !update_baseline && !live && since === undefined && catalogue === undefined;
  return size >= MANY_PAIRS && shell && isPlain && paths.every((path) => isFolder(workspace.locate(path)));
}
