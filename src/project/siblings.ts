// The playbooks around a folder, as a source of the forms that their blocks record.

import { join } from "node:path";
import { SiblingForms } from "../analysis/sibling-forms.ts";
import { InputError } from "../platform/errors.ts";
import { isInterference } from "../platform/redo.ts";
import type { Workspace } from "../platform/workspace.ts";
import { blocksOf } from "../playbook/blocks.ts";
import { diskFile, folderAbove, isFolder, searchFolder } from "../sources/disk.ts";
import { loadPair } from "../sources/load.ts";
import { isHalf, isIgnored, type Pair, pairUp, type SourceFile } from "../sources/pair.ts";

/** Each repository is read once, when it is first asked about. */
export class Siblings {
  private readonly byRoot = new Map<string, SiblingForms>();

  /** `prepare` may add playbooks that are not on disk yet, and `except` names those that are about to be replaced. */
  constructor(
    private readonly workspace: Workspace,
    private readonly except = new Set<string>(),
    private readonly prepare?: (forms: SiblingForms) => void,
  ) {}

  /** Those of its git repository or, outside of one, those in the folder itself. */
  around(folder: string): SiblingForms {
    const { workspace } = this;
    if (!workspace.allows(folder)) return new SiblingForms();
    const root = folderAbove(folder, ".git", workspace);
    const key = workspace.locate(root ?? folder);
    const forms =
      this.byRoot.get(key) ??
      this.read(() => (root === undefined ? this.pairsIn(folder) : searchFolder(root, workspace).pairs));
    this.byRoot.set(key, forms);
    return forms;
  }

  private read(list: () => Pair[]): SiblingForms {
    const forms = new SiblingForms();
    for (const pair of unlessUnreadable(list) ?? []) {
      if (!pair.json || this.except.has(this.workspace.locate(pair.json.path))) continue;
      const loaded = unlessUnreadable(() => loadPair({ ...pair, python: undefined }));
      if (loaded?.kind === "playbook") forms.add(loaded.jsonPath, blocksOf(loaded.playbook));
    }
    this.prepare?.(forms);
    return forms;
  }

  private pairsIn(folder: string): Pair[] {
    const { workspace } = this;
    const files = (isFolder(workspace.locate(folder)) ? workspace.list(folder) : [])
      .filter((entry) => entry.isFile() && isHalf(entry.name) && !isIgnored(entry.name))
      .filter(({ name }) => workspace.allows(join(folder, name)))
      .map(({ name }): [string, SourceFile] => [name, diskFile(join(folder, name), workspace)]);
    return pairUp(files, "disk", false);
  }
}

/** What is wrong with another file is no reason to stop work on this one. */
function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    const isUnreadable = error instanceof InputError || (error instanceof Error && "syscall" in error);
    if (isUnreadable && !isInterference(error)) return undefined;
    throw error;
  }
}
