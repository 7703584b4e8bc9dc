import { classOf } from "../playbook/field-classes.ts";
import { normalisePython } from "../playbook/seal.ts";
import type { Version } from "./diff.ts";
import { valueChanges } from "./values.ts";

/** The usual layout-only save, told without the diff or the compiler, which take longer to load than this to run. */
export function isOnlyMoved(before: Version | undefined, after: Version | undefined): boolean {
  if (!before?.playbook || !after?.playbook || before.python === undefined || after.python === undefined) return false;
  return (
    normalisePython(before.python) === normalisePython(after.python) &&
    valueChanges(before.playbook, after.playbook).every(({ path }) =>
      ["layout", "noise"].includes(classOf(after.playbook, path)),
    )
  );
}
