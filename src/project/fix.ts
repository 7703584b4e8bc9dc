import { EditRefused, editPair } from "../author/edit-pair.ts";
import type { Finding, Fix } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import type { Playbook } from "../playbook/schema.ts";
import type { SourceContext } from "../sources/context.ts";
import type { Loaded } from "../sources/load.ts";
import { savePair } from "./write.ts";

/** Applies the fixes of a playbook's findings and saves it. Gives the findings that remain. */
export function fix(loaded: Loaded, findingsOf: (loaded: Loaded) => Finding[], { workspace, remark }: SourceContext) {
  const findings = findingsOf(loaded);
  const fixes = findings.flatMap((finding) => finding.fix ?? []);
  if (fixes.length === 0 || loaded.kind !== "playbook") return { findings, fixed: 0 };
  try {
    if (loaded.pair.origin !== "disk") throw new InputError(`${loaded.jsonPath}: is not a pair of files on disk.`);
    const edited = editPair(loaded, ({ playbook }) => apply(fixes, playbook));
    savePair(loaded, edited, workspace);
    return { findings: findingsOf({ ...loaded, ...edited }), fixed: fixes.length };
  } catch (error) {
    if (!(error instanceof EditRefused || error instanceof InputError)) throw error;
    remark(`Not fixed: ${error.message}`);
    return { findings, fixed: 0 };
  }
}

function apply(fixes: Fix[], playbook: Playbook): void {
  const removed = new Set<number>();
  for (const fix of fixes) {
    if ("removeEdge" in fix) removed.add(fix.removeEdge);
    else if ("set" in fix)
      Reflect.set(
        fix.set.slice(0, -1).reduce<object>((holder, key) => Reflect.get(holder, key), playbook),
        fix.set.at(-1) as string,
        fix.to,
      );
  }
  playbook.coa.data.edges &&= playbook.coa.data.edges.filter((_, index) => !removed.has(index));
}
