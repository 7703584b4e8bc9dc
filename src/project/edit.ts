import { editPair } from "../author/edit-pair.ts";
import { applyEdits } from "../author/edits/apply.ts";
import type { Typed } from "../author/yaml.ts";
import { diffVersions } from "../diff/diff.ts";
import { reportedChanges } from "../diff/text.ts";
import { refuseBroken } from "../lint/broken-blocks.ts";
import { concealSecretsIn } from "../sources/conceal.ts";
import type { Concealer, SourceContext } from "../sources/context.ts";
import type { LoadedPlaybook } from "../sources/load.ts";
import { findingsFor } from "./findings.ts";
import { Project } from "./project.ts";
import { assertReadable, savePair } from "./write.ts";

/** Applies edits, compiles, checks and saves. An edit that breaks a block changes nothing. */
export async function editPlaybook(
  loaded: LoadedPlaybook,
  edits: Typed,
  { dry_run }: { dry_run?: boolean },
  context: SourceContext & Concealer,
) {
  const { workspace } = context;
  const { notes, ...edited } = editPair(loaded, (draft) => edits.byLine(() => applyEdits(draft, edits.value)));
  concealSecretsIn([loaded, { ...loaded, ...edited }], context);
  const project = new Project(workspace);
  const findings = await findingsFor({ ...loaded, ...edited }, { project });
  if (findings.length > 0) refuseBroken(findings, await findingsFor(loaded, { project }));
  const isChanged = edited.json !== loaded.json || edited.python !== loaded.python;
  if (dry_run) assertReadable(loaded, edited);
  else if (isChanged) savePair(loaded, edited, workspace);
  const status = !isChanged ? "unchanged" : dry_run ? "dry-run" : "written";
  return {
    path: loaded.jsonPath,
    status,
    changes: reportedChanges(diffVersions(loaded, edited).changes),
    notes,
    findings,
  };
}
