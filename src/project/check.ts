// Checks many playbooks, each by its own config and baseline.
import { existsSync } from "node:fs";
import type { Finding } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
import type { Loaded } from "../sources/load.ts";
import { type Batch, requirePlaybooks, visitPairs } from "./batch.ts";
import { Project, type ProjectOptions, type Target } from "./project.ts";
import { findTargets, loaderSince } from "./targets.ts";
import { updateBaselines } from "./update-baseline.ts";

export interface CheckResult {
  status: "pass" | "fail";
  kind?: "function";
  findings: Finding[];
  /** How many findings `--fix` put right, and how many the baseline hides. */
  fixed?: number;
  known?: number;
}

interface CheckOptions extends ProjectOptions {
  paths: string[];
  strict?: boolean;
  since?: string;
  fix?: boolean;
  update_baseline?: boolean;
}

/** A second thread takes as long to warm up as this many playbooks take to check. */
const MANY_PAIRS = 300;

export async function checkPlaybooks(
  options: CheckOptions,
  context: SourceContext & { shell: boolean },
): Promise<Batch<CheckResult>> {
  const { paths, strict, since, baseline, update_baseline: updatesBaseline } = options;
  const { workspace } = context;
  if (baseline !== undefined && !updatesBaseline && !existsSync(workspace.locate(baseline)))
    throw new InputError(`${baseline}: no such file. Add --update-baseline to write it.`);
  const project = new Project(workspace, options);
  const { targets, ignored } = await findTargets(paths, project, context);
  const fixer = options.fix ? await import("./fix.ts") : undefined;
  const recorded = new Map<Target, Finding[]>();
  let hasFunctions = false;

  const visit = (loaded: Loaded): CheckResult | { status: "classic" } | undefined => {
    if (loaded.kind === "classic") return { status: "classic" };
    const target = targets.get(loaded.pair) as Target;
    const find = (files: Loaded) => findingsOf(files, target, project);
    const { findings: all, fixed } = fixer?.fix(loaded, find, context) ?? { findings: find(loaded), fixed: 0 };
    if (updatesBaseline) recorded.set(target, all);
    hasFunctions ||= loaded.kind === "function";
    const result = checkResultOf(loaded, all, updatesBaseline ? [] : project.notInBaseline(all, target), strict);
    return result && fixed > 0 ? { ...result, fixed } : result;
  };

  const pairs = [...targets.keys()];
  const load = since === undefined ? undefined : await loaderSince(since, targets, context);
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
    : await visitPairs<CheckResult>(pairs, visit, load);
  if (updatesBaseline) updateBaselines(recorded, paths, project, context);
  const mayBeEmpty = since !== undefined || (batch.playbooks.length === 0 && (ignored > 0 || hasFunctions));
  return mayBeEmpty ? { playbooks: batch.playbooks } : requirePlaybooks(batch, paths, context);
}

/** All of them, those in the baseline included. */
export function findingsOf(loaded: Loaded, target: Target, project: Project): Finding[] {
  return project.allFindings({ ...loaded, graphOnly: loaded.pair.origin === "stdin" }, target);
}

/** `shown` are those of `all` that no baseline hides. A sound custom function is not listed, unless it was named. */
export function checkResultOf(
  loaded: Loaded,
  all: Finding[],
  shown: Finding[],
  strict = false,
): CheckResult | undefined {
  const isFunction = loaded.kind === "function";
  if (isFunction && shown.length === 0 && !loaded.pair.named) return undefined;
  const fails = shown.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  const known = all.length - shown.length;
  return {
    ...(isFunction && { kind: "function" }),
    status: fails ? "fail" : "pass",
    findings: shown,
    ...(known > 0 && { known }),
  };
}
