import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { InputError } from "../platform/errors.ts";
import type { Workspace } from "../platform/workspace.ts";
import { ARCHIVE, isHalf, isIgnored, type Pair, pairUp, type SourceFile, withoutExtension } from "./pair.ts";

export function diskFile(path: string, workspace: Workspace): SourceFile {
  return { path, read: () => workspace.read(path), confirm: () => workspace.confirm(path) };
}

/** The pair that one file belongs to. A file with another extension, such as git's temporary copy, is taken for JSON. */
export function pairOnDisk(path: string, workspace: Workspace): Pair {
  const stem = withoutExtension(path);
  const half = (extension: string) => {
    const own = path.toLowerCase().endsWith(extension) ? path : stem + extension;
    return existsSync(workspace.locate(own)) ? diskFile(own, workspace) : undefined;
  };
  const json = isHalf(path) ? half(".json") : diskFile(path, workspace);
  return {
    origin: "disk",
    path: json?.path ?? `${stem}.json`,
    stem: basename(stem),
    named: true,
    json,
    python: half(".py"),
  };
}

/** Searches a folder. Links to files are followed inside the workspace; links to folders are not, since they can loop. */
export function searchFolder(
  folder: string,
  workspace: Workspace,
): { pairs: Pair[]; archives: [relativePath: string, SourceFile][]; linkedFolders?: string[] } {
  const files: [string, SourceFile][] = [];
  const linkedFolders: string[] = [];
  const search = (shown: string, relative: string) => {
    const prefix = shown === "." ? "" : join(shown, sep);
    for (const entry of workspace.list(shown)) {
      const { name } = entry;
      const path = prefix + name;
      if (isIgnored(name) || !workspace.allows(path)) continue;
      if (entry.isDirectory()) search(path, `${relative}${name}/`);
      else if (entry.isFile() || (entry.isSymbolicLink() && leadsToFile(path, workspace)))
        files.push([relative + name, diskFile(path, workspace)]);
      else if (entry.isSymbolicLink() && isFolder(workspace.locate(path))) linkedFolders.push(path);
      else if (entry.isSymbolicLink()) files.push([relative + name, danglingLink(path)]);
    }
  };
  search(folder, "");
  return { pairs: pairUp(files, "disk", false), archives: files.filter(([path]) => ARCHIVE.test(path)), linkedFolders };
}

/** It fails when it is read, so that it is reported with its pair. */
function danglingLink(path: string): SourceFile {
  const read = () => {
    throw new InputError(`${path}: is a link that leads to no file. Restore what it points at, or remove it.`);
  };
  return { path, read };
}

function leadsToFile(path: string, workspace: Workspace): boolean {
  return existsSync(workspace.locate(path)) && statSync(workspace.locate(path)).isFile();
}

/** The nearest folder, from `start` upwards, that holds `name`. The search ends at a git repository's root. */
export function folderAbove(start: string, name: string, workspace: Workspace): string | undefined {
  for (let folder = start; workspace.allows(folder); folder = join(folder, "..")) {
    const absolute = workspace.locate(folder);
    if (existsSync(join(absolute, name))) return folder;
    if (existsSync(join(absolute, ".git")) || dirname(absolute) === absolute) break;
  }
  return undefined;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** People often give a playbook's name where its file is wanted. */
export function noSuchPath(path: string, workspace: Workspace): InputError {
  const file = `${path}.json`;
  const advice =
    workspace.allows(file) && existsSync(workspace.locate(file)) ? `Did you mean ${file}?` : "Check the path.";
  return new InputError(`${path}: no such file or folder. ${advice}`);
}
