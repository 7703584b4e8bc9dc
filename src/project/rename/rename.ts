// Renames a thing in every file that uses it, all or nothing.
import { lstatSync } from "node:fs";
import { type Hunk, hunksBetween } from "../../platform/hunks.ts";
import type { FileChange } from "../../platform/transaction.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer, SourceContext } from "../../sources/context.ts";
import { Project } from "../project.ts";
import { saveFiles } from "../write.ts";
import { type Outcome, Plan } from "./plan.ts";
import type { Follower, Request, TextFile, Unfollowed } from "./renaming.ts";
import { collisionOf, renamingOf } from "./subject.ts";
import { survey } from "./survey.ts";

export interface Renamed {
  playbooks: Outcome[];
  /** Every file that changes, with its diff in a dry run. */
  files: { path: string; from?: string; hunks?: Hunk[] }[];
  unfollowed: Unfollowed[];
  notes: string[];
}

/** `followers` change the files whose formats are known only to the layers above. */
export async function rename(
  request: Request,
  followers: Follower[],
  context: SourceContext & Concealer,
): Promise<Renamed> {
  const { workspace } = context;
  const project = new Project(workspace);
  const found = await survey(request, project, context);
  const renaming = renamingOf(request, found);
  const plan = new Plan(renaming, found);
  if (renaming.old !== renaming.now) {
    plan.changePairs();
    const collision = plan.changes.length > 0 && collisionOf(renaming, request, found);
    if (collision) plan.refusals = new Map([[(renaming.target ?? plan.changes[0]?.member)?.path ?? "", collision]]);
    if (plan.refusals.size === 0 && plan.changes.length > 0) await plan.changeOtherFiles(followers, project);
  }
  const isRefused = plan.refusals.size > 0;
  const files = isRefused ? [] : plan.files;
  if (request.dry_run)
    concealSecretsIn(
      plan.changes.map(({ before }) => before),
      context,
    );
  else if (files.length > 0)
    saveFiles(
      files.flatMap((file) => stepsFor(file, workspace)),
      workspace,
    );
  return {
    playbooks: plan.entries(request.dry_run ? "dry-run" : "written"),
    files: files.map(({ path, movedTo, before, after }) => ({
      path: movedTo ?? path,
      ...(movedTo && { from: path }),
      ...(request.dry_run && { hunks: hunksBetween(before, after, 0) }),
    })),
    unfollowed: isRefused ? [] : plan.unfollowed,
    notes: isRefused ? [] : plan.notes(),
  };
}

function stepsFor({ path, movedTo, after: content }: TextFile, workspace: Workspace): FileChange[] {
  if (!movedTo) return [{ path, content }];
  const { mode } = lstatSync(workspace.locate(path));
  return [
    { path: movedTo, content, mode: mode & 0o777 },
    { path, content: null },
  ];
}
