// `REV:path`, and `:path` for the index, as git spells them.
import { realpathSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { InputError } from "../platform/errors.ts";
import { blobReaders, listFiles, repositoryRoot } from "../platform/git.ts";
import { slashed, type Workspace } from "../platform/workspace.ts";
import { ARCHIVE, isHalf, isIgnored, type Pair, pairUp, type SourceFile, withoutExtension } from "./pair.ts";

/** As in git, `path` starts at the repository's root unless it starts with a dot. If nothing is there, the current folder is tried. */
export function searchRevision(
  revision: string,
  path: string,
  workspace: Workspace,
): { pairs: Pair[]; archives: [string, SourceFile][] } {
  const root = repositoryRoot(workspace.root);
  const here = slashed(relative(root, realpathSync.native(workspace.root)));
  const inGit = path.replaceAll(sep, "/");
  for (const base of new Set(/^\.\.?(\/|$)/.test(inGit) ? [here] : ["", here])) {
    const target = posix.join(base, inGit).replace(/^\.$|\/$/, "");
    if (!workspace.allows(join(root, target))) continue;
    const found = filesAt(root, revision, target);
    if (found) return found;
  }
  throw new InputError(
    `${revision}:${path}: ${revision ? `revision ${revision}` : "git's index"} has no such file or folder within reach.`,
  );
}

function filesAt(root: string, revision: string, target: string) {
  const stem = withoutExtension(target);
  const wanted = isHalf(target) ? [target, `${stem}.json`, `${stem}.py`] : [target];
  const listed = listFiles(root, revision, target === "" ? [] : wanted);
  if (listed.length === 0) return undefined;
  const named = listed.some(({ path }) => wanted.includes(path));
  const below = (path: string) => (named ? posix.basename(path) : path.slice(target === "" ? 0 : target.length + 1));
  const relevant = listed.filter(
    ({ path }) => (isHalf(path) || ARCHIVE.test(path)) && (named || !below(path).split("/").some(isIgnored)),
  );
  const readers = blobReaders(root, relevant);
  const files = relevant.map(({ path }, at): [string, SourceFile] => [
    below(path),
    { path: `${revision}:${path}`, read: readers[at] as () => Buffer },
  ]);
  return { pairs: pairUp(files, "git", named), archives: files.filter(([path]) => ARCHIVE.test(path)) };
}
