// Checks many playbooks, each by its own config and baseline.
import { existsSync } from "node:fs";
import type { Finding } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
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
}

type Fixer = (loaded: Loaded, find: (loaded: Loaded) => Finding[]) => { findings: Finding[]; fixed: number };

/** A second thread takes as long to warm up as this many playbooks take to check. */
const MANY_PAIRS = 300;

export async function checkPlaybooks(
  options: CheckOptions,
  context: SourceContext & { shell: boolean },
): Promise<CheckBatch> {
  const { paths, strict, since, baseline, update_baseline: updatesBaseline } = options;
  const { workspace } = context;
  if (baseline !== undefined && !updatesBaseline && !existsSync(workspace.locate(baseline)))
    throw new InputError(`${baseline}: no such file. Add --update-baseline to write it.`);
  const project = new Project(workspace, options);
  const { targets, ignored } = await findTargets(paths, project, context);
  const fixing = options.fix ? await import("./fix.ts") : undefined;
  const fix: Fixer | undefined = fixing && ((loaded, find) => fixing.fix(loaded, find, context));
  const recorded = updatesBaseline ? new Map<Target, Finding[]>() : undefined;
  const visit = checker(project, targets, { strict, recorded, fix });

  const pairs =
    since === undefined
      ? [...targets.keys()]
      : (await import("./changed-since.ts")).pairsChangedSince(since, targets, workspace);
  // The second thread only reads, and only a person's folders.
  const isPlain = !options.fix && !updatesBaseline && since === undefined && !options.rules?.length;
  const isShared =
    pairs.length >= MANY_PAIRS && context.shell && isPlain && paths.every((path) => isFolder(workspace.locate(path)));
  const batch = isShared
    ? await (await import("./second-thread.ts")).onTwoThreads<CheckResult>(
        pairs,
        { root: workspace.root, options },
        visit,
      )
    : await visitPairs<CheckResult>(pairs, visit);
  if (recorded) updateBaselines(recorded, paths, project, context);
  const mayBeEmpty = since !== undefined || (batch.playbooks.length === 0 && ignored > 0);
  const { playbooks } = mayBeEmpty ? batch : requirePlaybooks(batch, paths, context);
  return withFunctionsCounted(withoutArchivedCopies(playbooks, context), pairs);
}

/** A sound custom function is not listed, unless it was named. */
function withFunctionsCounted(entries: Entry<CheckResult>[], pairs: Pair[]): CheckBatch {
  const functions = entries.flatMap((entry) => ("kind" in entry && entry.kind === "function" ? entry : []));
  if (functions.length === 0) return { playbooks: entries };
  const named = new Set(pairs.flatMap(({ named, path }) => (named ? path : [])));
  const unlisted = new Set<unknown>(
    functions.filter(({ findings, path }) => findings.length === 0 && !named.has(path)),
  );
  return { playbooks: entries.filter((entry) => !unlisted.has(entry)), functions: functions.length };
}

/** With `recorded`, the findings go there and none is shown. */
export function checker(
  project: Project,
  targets: Map<Pair, Target>,
  { strict, recorded, fix }: { strict?: boolean; recorded?: Map<Target, Finding[]>; fix?: Fixer },
): Visit<CheckResult> {
  return (loaded) => {
    const target = targets.get(loaded.pair) as Target;
    const { kind } = loaded;
    const find = (files: Loaded) => {
      const found = project.allFindings({ ...files, graphOnly: files.pair.origin === "stdin" }, target);
      return kind === "classic" ? withClassicBlocks(found, files) : found;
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
    };
  };
}
