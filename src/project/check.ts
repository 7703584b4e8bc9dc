// Checks many playbooks, each by its own config and baseline.
import { existsSync } from "node:fs";
import type { Finding, RuleSet } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { SourceContext } from "../sources/context.ts";
import type { Loaded } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";
import { type Batch, type Entry, requirePlaybooks, type Visit, visitPairs } from "./batch.ts";
import { withoutArchivedCopies } from "./check-archives.ts";
import { withClassicBlocks } from "./check-classic.ts";
import { Project, type ProjectOptions, type Target } from "./project.ts";
import { findTargets } from "./targets.ts";
import { updateBaselines } from "./update-baseline.ts";

export interface CheckResult {
  /** A classic playbook that does not fail is `classic`, since only its Python was checked. */
  status: "pass" | "fail" | "classic";
  kind?: "function" | "classic";
  findings: Finding[];
  /** How many findings `--fix` put right, and how many the baseline hides. */
  fixed?: number;
  known?: number;
  ran?: Runs["ran"];
}

/** What the runs of one playbook showed. */
export interface Runs {
  /** Absent if it could not be run. */
  ran?: { scenarios: number; blocks: { covered: number; total: number; missed: string[] } };
  /** They report the faults that these static findings do not. */
  rules(said: Finding[]): RuleSet;
}

export interface CheckBatch extends Batch<CheckResult> {
  /** How many custom functions were checked, listed or not. */
  functions?: number;
}

interface CheckOptions extends ProjectOptions {
  paths: string[];
  strict?: boolean;
  since?: string;
  fix?: boolean;
  update_baseline?: boolean;
  runAll?(pairs: Pair[]): Promise<Map<Pair, Runs>>;
}

type Fixer = (loaded: Loaded, find: (loaded: Loaded) => Finding[]) => { findings: Finding[]; fixed: number };

interface Checking {
  strict?: boolean;
  recorded?: Map<Target, Finding[]>;
  fix?: Fixer;
  runs?: { byPair: Map<Pair, Runs>; projectWith(rules: RuleSet): Project };
}

export async function checkPlaybooks(options: CheckOptions, context: SourceContext): Promise<CheckBatch> {
  const { paths, strict, since, baseline, update_baseline: updatesBaseline } = options;
  const { workspace } = context;
  if (baseline !== undefined && !updatesBaseline && !existsSync(workspace.locate(baseline)))
    throw new InputError(hint`${baseline}: no such file. Add --update-baseline to write it.`);
  const project = new Project(workspace, options);
  const { targets, ignored } = await findTargets(paths, project, context);
  const fixing = options.fix ? await import("./fix.ts") : undefined;
  const fix: Fixer | undefined = fixing && ((loaded, find) => fixing.fix(loaded, find, context));
  const recorded = updatesBaseline ? new Map<Target, Finding[]>() : undefined;

  const pairs =
    since === undefined
      ? [...targets.keys()]
      : (await import("./changed-since.ts")).pairsChangedSince(since, targets, workspace);
  const ran = options.runAll && (await runAfterFixes(pairs, options.runAll, fix && checker(project, targets, { fix })));
  const projectWith = (own: RuleSet) =>
    new Project(workspace, { ...options, rules: [...(options.rules ?? []), ...own] });
  const visit = checker(project, targets, {
    strict,
    recorded,
    fix: ran?.fix ?? fix,
    runs: ran && { ...ran, projectWith },
  });
  const batch = await visitPairs<CheckResult>(pairs, visit, { progress: context.progress, share: context.share });
  if (recorded) updateBaselines(recorded, paths, project, context, ran !== undefined);
  const mayBeEmpty = since !== undefined || (batch.playbooks.length === 0 && ignored > 0);
  const { playbooks } = mayBeEmpty ? batch : requirePlaybooks(batch, paths, context);
  return withFunctionsCounted(withoutArchivedCopies(playbooks, context), pairs);
}

/** The runs must be of the fixed files, so the check that follows them only counts the fixes. */
async function runAfterFixes(pairs: Pair[], runAll: Required<CheckOptions>["runAll"], fixAll?: Visit<CheckResult>) {
  const fixed = new Map<Pair, number | undefined>();
  const fixAndCount: Visit<CheckResult> = (loaded) => {
    const result = fixAll?.(loaded);
    if (result && "fixed" in result) fixed.set(loaded.pair, result.fixed);
    return result;
  };
  if (fixAll) await visitPairs(pairs, fixAndCount);
  const fix: Fixer = (loaded, find) => ({ findings: find(loaded), fixed: fixed.get(loaded.pair) ?? 0 });
  return { fix, byPair: await runAll(pairs) };
}

/** A custom function with nothing to tell of is not listed, unless it was named. */
function withFunctionsCounted(entries: Entry<CheckResult>[], pairs: Pair[]): CheckBatch {
  const functions = entries.flatMap((entry) => ("kind" in entry && entry.kind === "function" ? entry : []));
  if (functions.length === 0) return { playbooks: entries };
  const named = new Set(pairs.flatMap(({ named, path }) => (named ? path : [])));
  const unlisted = new Set<unknown>(
    functions.filter(
      ({ findings, known, fixed, path }) => findings.length === 0 && !known && !fixed && !named.has(path),
    ),
  );
  return { playbooks: entries.filter((entry) => !unlisted.has(entry)), functions: functions.length };
}

/** With `recorded`, the findings go there and none is shown. */
export function checker(
  project: Project,
  targets: Map<Pair, Target>,
  { strict, recorded, fix, runs }: Checking,
): Visit<CheckResult> {
  return (loaded) => {
    const target = targets.get(loaded.pair) as Target;
    const { kind } = loaded;
    const { ran, rules } = runs?.byPair.get(loaded.pair) ?? {};
    const findIn = (within: Project, files: Loaded) => {
      const found = within.allFindings({ ...files, graphOnly: files.pair.origin === "stdin" }, target);
      return kind === "classic" ? withClassicBlocks(found, files) : found;
    };
    const find = (files: Loaded) => {
      const said = findIn(project, files);
      const own = rules?.(said) ?? [];
      return runs && own.length > 0 ? findIn(runs.projectWith(own), files) : said;
    };
    const { findings: all, fixed } = fix?.(loaded, find) ?? { findings: find(loaded), fixed: 0 };
    recorded?.set(target, all);
    const findings = recorded ? [] : project.notInBaseline(all, target);
    const fails = findings.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
    const known = all.length - findings.length;
    return {
      ...((kind === "function" || kind === "classic") && { kind }),
      status: fails ? "fail" : kind === "classic" ? "classic" : "pass",
      findings,
      ...(known > 0 && { known }),
      ...(fixed > 0 && { fixed }),
      ...(ran && { ran }),
    };
  };
}
