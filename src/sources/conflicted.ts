// The three sides of each pair that git could not merge, from git's own record.
import type { Three } from "../diff/merge/conflict.ts";
import { askGit, blobReaders, commitOf, type GitFile, listFiles, namesFrom } from "../platform/git.ts";
import type { GitRepository } from "./changed.ts";
import { otherHalf } from "./other-half.ts";
import { isHalf, type Pair, pairUp, type SourceFile, withoutExtension } from "./pair.ts";

export interface ConflictedPair {
  /** From the repository's root, without extension. */
  stem: string;
  /** Undefined for a side that does not have the playbook. */
  sides: Three<Pair | undefined>;
}

const STAGES = { base: "1", ours: "2", theirs: "3" } as const;

export function conflictedPairs(repository: GitRepository): ConflictedPair[] {
  const { root } = repository;
  const unmerged = namesFrom(root, ["ls-files", "--unmerged", "-z"]).flatMap((record) => {
    const [, id, stage, path] = /^100\d{3} (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    return id && path && isHalf(path) ? [{ id, stage, path }] : [];
  });
  if (unmerged.length === 0) return [];
  const commits = candidateCommits(root);
  const listings = new Map<string, GitFile[]>();
  const filesIn = (commit: string) => {
    if (!listings.has(commit)) listings.set(commit, listFiles(root, commit, []));
    return listings.get(commit) as GitFile[];
  };

  const sideOf = (stem: string, version: keyof typeof STAGES): Pair | undefined => {
    const staged = unmerged.filter(({ stage, path }) => stage === STAGES[version] && withoutExtension(path) === stem);
    // The index has no sides for a half that merged cleanly.
    const files =
      staged.length === 1 ? [...staged, ...otherHalf(staged[0] as GitFile, commits[version].map(filesIn))] : staged;
    const readers = blobReaders(root, files);
    const sources = files.map(({ path }, at): [string, SourceFile] => {
      const extension = path.slice(withoutExtension(path).length);
      return [
        stem + extension,
        { path: `${repository.local(stem)}${extension} (${version})`, read: readers[at] as () => Buffer },
      ];
    });
    return pairUp(sources, "git", false)[0];
  };
  return [...new Set(unmerged.map(({ path }) => withoutExtension(path)))].map((stem) => ({
    stem,
    sides: { base: sideOf(stem, "base"), ours: sideOf(stem, "ours"), theirs: sideOf(stem, "theirs") },
  }));
}

/** The commits that each side may be, in a merge, cherry-pick, revert, rebase or stash pop. */
function candidateCommits(root: string): Three<string[]> {
  const existing = (...revisions: string[]) => revisions.flatMap((revision) => commitOf(root, revision) ?? []);
  const mergeBases = askGit(root, ["merge-base", "--all", "HEAD", "MERGE_HEAD"])?.split("\n") ?? [];
  return {
    base: [...mergeBases, ...existing("CHERRY_PICK_HEAD^", "REVERT_HEAD", "REBASE_HEAD^", "refs/stash^")],
    ours: existing("HEAD"),
    theirs: existing("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^", "REBASE_HEAD", "refs/stash"),
  };
}
