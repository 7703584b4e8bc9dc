import { dirname } from "node:path";
import type { Draft } from "../author/draft.ts";
import { EditRefused, editPair } from "../author/edit-pair.ts";
import { fillBlock } from "../author/fill.ts";
import type { Finding, Fix } from "../lint/rule.ts";
import { incompleteBlock } from "../lint/rules/incomplete-block.ts";
import { InputError } from "../platform/errors.ts";
import type { Workspace } from "../platform/workspace.ts";
import { blocksOf } from "../playbook/blocks.ts";
import type { SourceContext } from "../sources/context.ts";
import type { Loaded, LoadedPlaybook } from "../sources/load.ts";
import { disputeText, isWhole, joined } from "./find-forms.ts";
import { Siblings } from "./siblings.ts";
import { savePair } from "./write.ts";

/** Lasts as long as one call's workspace, so that a repository is read once. */
const siblingsIn = new WeakMap<Workspace, Siblings>();

/** Applies the fixes of a playbook's findings and saves it. Gives the findings that remain. */
export function fix(loaded: Loaded, findingsOf: (loaded: Loaded) => Finding[], context: SourceContext) {
  const { workspace, remark } = context;
  const findings = findingsOf(loaded);
  if (loaded.kind !== "playbook") return { findings, fixed: 0 };
  const fixes = findings.flatMap((finding) => fixesFor(finding, loaded, context));
  if (fixes.length === 0) return { findings, fixed: 0 };
  try {
    if (loaded.pair.origin !== "disk") throw new InputError(`${loaded.jsonPath}: is not a pair of files on disk.`);
    const edited = editPair(loaded, (draft) => apply(fixes, draft));
    if (edited.playbook === loaded.playbook) return { findings, fixed: 0 };
    savePair(loaded, edited, workspace);
    const left = findingsOf({ ...loaded, ...edited });
    // A block may have been filled only in part.
    const isStillIncomplete = ({ rule, block }: Finding) =>
      rule === incompleteBlock.name && left.some((one) => one.rule === rule && one.block === block);
    return {
      findings: left,
      fixed: findings.filter((one) => (one.fix || one.rule === incompleteBlock.name) && !isStillIncomplete(one)).length,
    };
  } catch (error) {
    if (!(error instanceof EditRefused || error instanceof InputError)) throw error;
    remark(`Not fixed: ${error.message}`);
    return { findings, fixed: 0 };
  }
}

/** No rule reads a whole repository, so an action that its finding cannot fill in full is looked for in its siblings. */
function fixesFor(
  { rule, block: name, fix }: Finding,
  loaded: LoadedPlaybook,
  { workspace, remark }: SourceContext,
): Fix[] {
  const own = fix ? [fix] : [];
  const block = blocksOf(loaded.playbook).find(({ data }) => data.functionName === name);
  if (rule !== incompleteBlock.name || block?.type !== "action" || loaded.pair.origin !== "disk") return own;
  if (fix && "form" in fix && isWhole(fix.form)) return own;
  const siblings = siblingsIn.get(workspace) ?? new Siblings(workspace);
  siblingsIn.set(workspace, siblings);
  const { form, dispute } = siblings.around(dirname(loaded.jsonPath)).find(block);
  if (dispute && !fix) remark(`${loaded.jsonPath}: ${disputeText(block, dispute)}`);
  const best = joined(fix && "form" in fix ? fix.form : undefined, form);
  return best ? [{ ...fix, fill: block.id, form: best }] : [];
}

function apply(fixes: Fix[], draft: Draft): void {
  const { playbook } = draft;
  const removed = new Set<number>();
  for (const fix of fixes) {
    if ("removeEdge" in fix) removed.add(fix.removeEdge);
    else if ("fill" in fix) fillBlock(draft, fix);
    else
      Reflect.set(
        fix.set.slice(0, -1).reduce<object>((holder, key) => Reflect.get(holder, key), playbook),
        fix.set.at(-1) as string,
        fix.to,
      );
  }
  playbook.coa.data.edges &&= playbook.coa.data.edges.filter((_, index) => !removed.has(index));
}
