// From the references that a user gives to the spec files that they mean.
import { existsSync, readdirSync } from "node:fs";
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
    readdirSync(workspace.locate(folder), { withFileTypes: true })
      .filter(({ name }) => !isIgnored(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const [path, stem] = [join(folder, entry.name), join(under, entry.name)];
        if (entry.isDirectory()) return search(path, stem);
        return YAML.test(path) && workspace.allows(path) ? { path, stem: stem.replace(YAML, ""), named: false } : [];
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
