// From the references that a user gives to the spec files that they mean.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../platform/errors.ts";
import type { Workspace } from "../platform/workspace.ts";
import { isFolder } from "./disk.ts";
import { isIgnored } from "./pair.ts";

export interface SpecFile {
  path: string;
  /** Its place under the folder that was named, without extension. */
  stem: string;
  /** The user named it, and did not just name a folder above it. */
  named: boolean;
}

const YAML = /\.ya?ml$/i;

export function findSpecFiles(references: string[], workspace: Workspace): SpecFile[] {
  const search = (folder: string, under: string): SpecFile[] =>
    workspace.list(folder).flatMap((entry) => {
      if (isIgnored(entry.name) || !(entry.isDirectory() || YAML.test(entry.name))) return [];
      const [path, stem] = [join(folder, entry.name), join(under, entry.name)];
      if (!workspace.allows(path)) return [];
      return entry.isDirectory() ? search(path, stem) : { path, stem: stem.replace(YAML, ""), named: false };
    });
  return references.flatMap((path) => {
    if (path === "-") return { path, stem: "playbook", named: true };
    if (!existsSync(workspace.locate(path))) throw new InputError(`${path}: no such file or folder. Check the path.`);
    if (isFolder(workspace.locate(path))) return search(path, "");
    return { path, stem: basename(path).replace(/\.(ya?ml|json|py)$/i, ""), named: true };
  });
}

/** Folders hold other YAML too. */
export function looksLikeSpec(text: string): boolean {
  return /^[ \t]*(\{\s*)?["']?(spec["']?: *\d|blocks["']?:|start["']?:|type["']?: *["']?([fF]unction|FUNCTION)\b)/m.test(
    text,
  );
}
