// Git hands over one file of a pair at a time. The other half lies beside it in the commit that it came from.
import { askGit, blobReaders, type GitFile, listFiles } from "../platform/git.ts";
import { isHalf, withoutExtension } from "./pair.ts";

/** `commits` are the files of each commit that it may be from, the likeliest first. */
export function otherHalf({ id, path }: GitFile, commits: Iterable<GitFile[]>): GitFile[] {
  for (const files of commits) {
    const copies = files.filter((file) => file.id === id);
    // The playbook may have had another name there.
    const source = copies.find((file) => file.path === path) ?? copies[0];
    if (source)
      return files.filter(
        (file) => file !== source && isHalf(file.path) && withoutExtension(file.path) === withoutExtension(source.path),
      );
  }
  return [];
}

/** For a merge driver, to which git gives a copy of a file and does not say which commits it is merging. */
export function otherHalfOfCopy(root: string, copy: string, path: string): Buffer | undefined {
  const id = askGit(root, ["hash-object", "--no-filters", "--", copy]);
  if (id === undefined) return undefined;
  return blobReaders(root, otherHalf({ id, path }, commitsThatMayHold(root, id)))[0]?.();
}

function* commitsThatMayHold(root: string, blob: string): Generator<GitFile[]> {
  // Only `git merge` names the other side, in a variable.
  const heads = ["HEAD", ...Object.keys(process.env).flatMap((name) => /^GITHEAD_(\w+)$/.exec(name)?.[1] ?? [])];
  for (const head of heads) yield listFiles(root, head, []);
  // The last commit that added or removed the blob holds it, or else its parent does.
  const search = ["-1", "--all", "--reflog", "-m", "--no-patch", "--no-show-signature", `--find-object=${blob}`];
  const found = askGit(root, ["log", ...search, "--format=%H %P", ...heads, "--"]);
  for (const commit of new Set(found?.match(/\w+/g))) yield listFiles(root, commit, []);
}
