import type { Filling } from "../analysis/forms.ts";
import { editPair } from "../author/edit-pair.ts";
import { applyEdits } from "../author/edits/apply.ts";
import { fillBlock } from "../author/fill.ts";
import type { Typed } from "../author/yaml.ts";
import { diffVersions } from "../diff/diff.ts";
import { reportedChanges } from "../diff/text.ts";
import { refuseBroken } from "../lint/broken-blocks.ts";
import type { Block } from "../playbook/schema.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import type { LoadedPlaybook } from "../sources/load.ts";
import { findForms, type InstanceForms } from "./find-forms.ts";
import { findingsFor } from "./findings.ts";
import { Project } from "./project.ts";
import { Siblings } from "./siblings.ts";
import { filesOf, saveFiles } from "./write.ts";

export interface EditJob {
  loaded: LoadedPlaybook;
  edits: Typed;
}

export interface EditOptions {
  dry_run?: boolean;
  instanceForms: InstanceForms;
  /** Told of each playbook that cannot be edited, so that all of them can be reported. By default, its error is thrown. */
  onFailure?(job: EditJob, error: unknown): void;
}

export type EditResult = Awaited<ReturnType<typeof editPlaybooks>>[number];

/** Applies edits, fills the blocks that they chose, compiles, checks and saves. If one playbook fails, no file changes. */
export async function editPlaybooks(jobs: EditJob[], options: EditOptions, context: SourceContext & Concealer) {
  const { workspace, remark } = context;
  const { dry_run, instanceForms, onFailure } = options;
  const project = new Project(workspace);
  const each = async <Step extends { job: EditJob }, Result>(
    steps: Step[],
    work: (step: Step, at: number) => Promise<Result>,
  ) => {
    const results: Result[] = [];
    for (const [at, step] of steps.entries()) {
      try {
        results.push(await work(step, at));
      } catch (error) {
        if (!onFailure) throw error;
        onFailure(step.job, error);
      }
    }
    return results;
  };

  // Only making the edits shows which forms they need.
  const trials = await each(
    jobs.map((job) => ({ job })),
    async ({ job }) => ({ job, path: job.loaded.jsonPath, ...applied(job, []) }),
  );
  const fillings = await findForms(trials, {
    files: { project, siblings: new Siblings(workspace) },
    instanceForms,
    remark,
  });
  const done = await each(trials, async (trial, at) => {
    const { loaded } = trial.job;
    const { notes, ...edited } = (fillings[at]?.length ? applied(trial.job, fillings[at]) : trial).edited;
    concealSecretsIn([loaded, { ...loaded, ...edited }], context);
    const findings = await findingsFor({ ...loaded, ...edited }, { project });
    if (findings.length > 0) refuseBroken(findings, await findingsFor(loaded, { project }));
    const isChanged = edited.json !== loaded.json || edited.python !== loaded.python;
    const changes = reportedChanges(diffVersions(loaded, edited).changes);
    return { loaded, files: isChanged ? filesOf(loaded, edited) : [], changes, notes, findings };
  });

  const writes = !dry_run && done.length === jobs.length;
  if (writes && done.some(({ files }) => files.length > 0)) {
    for (const { loaded } of done) if (!loaded.pair.python) workspace.noteAbsent(loaded.pythonPath);
    saveFiles(
      done.flatMap(({ files }) => files),
      workspace,
    );
  }
  return done.map(({ loaded, files, ...said }) => ({
    path: loaded.jsonPath,
    status: files.length === 0 ? "unchanged" : writes ? "written" : dry_run ? "dry-run" : "not-written",
    ...said,
  }));
}

function applied({ loaded, edits }: EditJob, fillings: Filling[]) {
  let blocks: Block[] = [];
  const edited = editPair(loaded, (draft) => {
    edits.byLine(() => applyEdits(draft, edits.value));
    blocks = draft.unfilled;
    for (const filling of fillings) fillBlock(draft, filling);
  });
  return { edited, blocks };
}
