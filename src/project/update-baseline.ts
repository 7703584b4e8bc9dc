import { dirname, join, relative } from "node:path";
import { type Baseline, baselineText, entryOf, parseBaseline } from "../lint/baseline.ts";
import type { Finding } from "../lint/rule.ts";
import { RUN_RULES } from "../lint/run-rules.ts";
import { count, decodeText } from "../platform/text.ts";
import { isInside, type Workspace } from "../platform/workspace.ts";
import type { SourceContext } from "../sources/context.ts";
import { isFolder } from "../sources/disk.ts";
import { BASELINE_FILE, isStillThere, type Project, type Target } from "./project.ts";
import { saveFiles } from "./write.ts";

/** Records these findings. The entries of playbooks that were not checked stay, unless their files are gone. So do those of runs, unless `hasRun`. */
export function updateBaselines(
  found: Map<Target, Finding[]>,
  [reference = "."]: string[],
  project: Project,
  { workspace, remark }: SourceContext,
  hasRun: boolean,
): void {
  const checkedFolder = isFolder(workspace.locate(reference)) ? workspace.locate(reference) : undefined;
  const baselines = new Map<string, Baseline["playbooks"]>();
  for (const [{ path, settings }, findings] of found) {
    const isBelow = checkedFolder && isInside(checkedFolder, settings.folder);
    const file =
      settings.baselineFile ?? join(settings.root ?? (isBelow ? checkedFolder : settings.folder), BASELINE_FILE);
    const playbooks = baselines.get(file) ?? stillThere(baselineAt(file, workspace), dirname(file));
    const own = project.from(dirname(file), path);
    const ofRuns = playbooks[own]?.filter(({ rule }) => !hasRun && RUN_RULES.some(([{ name }]) => name === rule));
    playbooks[own] = [...findings.map(entryOf), ...(ofRuns ?? [])];
    baselines.set(file, playbooks);
  }
  saveFiles(
    [...baselines].map(([path, playbooks]) => ({ path, content: baselineText(playbooks) })),
    workspace,
  );
  for (const [file, playbooks] of baselines)
    remark(`${relative(workspace.root, file)}: holds ${count(Object.values(playbooks).flat().length, "finding")}.`);
}

function baselineAt(file: string, workspace: Workspace): Baseline | undefined {
  return workspace.exists(file) ? parseBaseline(decodeText(workspace.read(file), file), file) : undefined;
}

function stillThere(baseline: Baseline | undefined, folder: string): Baseline["playbooks"] {
  return Object.fromEntries(Object.entries(baseline?.playbooks ?? {}).filter(([path]) => isStillThere(path, folder)));
}
