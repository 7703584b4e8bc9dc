// Checks many playbooks, each by its own config and baseline.
import { existsSync } from "node:fs";
import type { Finding } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
import type { Loaded } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";
import { type Batch, requirePlaybooks, type Visit, visitPairs } from "./batch.ts";
import { Project, type ProjectOptions, type Target } from "./project.ts";
import { findTargets } from "./targets.ts";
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

type Fixer = (loaded: Loaded, find: (loaded: Loaded) => Finding[]) => { findings: Finding[]; fixed: number };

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
  const fixing = options.fix ? await import("./fix.ts") : undefined;
  const fix: Fixer | undefined = fixing && ((loaded, find) => fixing.fix(loaded, find, context));
  const recorded = updatesBaseline ? new Map<Target, Finding[]>() : undefined;
  const check = checker(project, targets, { strict, recorded, fix });
  let hasFunctions = false;
  const visit: typeof check = (loaded) => {
    hasFunctions ||= loaded.kind === "function";
    return check(loaded);
  };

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
  const mayBeEmpty = since !== undefined || (batch.playbooks.length === 0 && (ignored > 0 || hasFunctions));
  return mayBeEmpty ? { playbooks: batch.playbooks } : requirePlaybooks(batch, paths, context);
}

/** With `recorded`, the findings go there and none is shown. A sound custom function is not listed, unless it was named. */
export function checker(
  project: Project,
  targets: Map<Pair, Target>,
  { strict, recorded, fix }: { strict?: boolean; recorded?: Map<Target, Finding[]>; fix?: Fixer },
): Visit<CheckResult> {
  return (loaded) => {
    if (loaded.kind === "classic") return { status: "classic" };
    const target = targets.get(loaded.pair) as Target;
    const find = (files: Loaded) => project.allFindings({ ...files, graphOnly: files.pair.origin === "stdin" }, target);
    const { findings: all, fixed } = fix?.(loaded, find) ?? { findings: find(loaded), fixed: 0 };
    recorded?.set(target, all);
    const findings = recorded ? [] : project.notInBaseline(all, target);
    const isFunction = loaded.kind === "function";
    if (isFunction && findings.length === 0 && !loaded.pair.named) return undefined;
    const fails = findings.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
    const known = all.length - findings.length;
    return {
      ...(isFunction && { kind: "function" }),
      status: fails ? "fail" : "pass",
      findings,
      ...(known > 0 && { known }),
      ...(fixed > 0 && { fixed }),
    };
  };
}
