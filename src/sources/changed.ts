// The pairs that a branch or the next commit touches, as they were and as they are.
import { existsSync, realpathSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { TooLargeError } from "../platform/files.ts";
import {
  blobReaders,
  changedSince,
  commitOf,
  forkPoint,
  listFiles,
  pathInGit,
  repositoryRoot,
  stagedFiles,
} from "../platform/git.ts";
import { realPath } from "../platform/paths.ts";
import type { Workspace } from "../platform/workspace.ts";
import { diskFile, isFolder } from "./disk.ts";
import { ARCHIVE, isHalf, type Pair, pairUp, type SourceFile, unreadablePair, withoutExtension } from "./pair.ts";

/** By their paths from the repository's root. */
type Files = [path: string, SourceFile][];

/** A git repository, as far as a workspace may see it. */
export class GitRepository {
  readonly root: string;
  private readonly here: string;

  constructor(private readonly workspace: Workspace) {
    this.root = repositoryRoot(workspace.root);
    this.here = realpathSync.native(workspace.root);
  }

  /** A path from the root, as the caller would name it. */
  local(path: string): string {
    return relative(this.here, join(this.root, path));
  }

  /** A caller's path, as git would name it. */
  fromRoot(path: string): string {
    const absolute = this.workspace.locate(path);
    return pathInGit(this.root, isFolder(absolute) ? realPath(absolute) : absolute);
  }

  /** Both halves of each pair that some files belong to, and the archives among them. */
  withOtherHalves(paths: string[]): Set<string> {
    const halves = (path: string) => [path, `${withoutExtension(path)}.json`, `${withoutExtension(path)}.py`];
    const wanted = paths.flatMap((path) => (isHalf(path) ? halves(path) : ARCHIVE.test(path) ? path : []));
    return new Set(wanted.filter((path) => this.workspace.allows(this.local(path))).sort());
  }

  /** Those of some files that exist in a commit or, for the empty revision, in the index. */
  filesAt(revision: string | undefined, paths: Set<string>, label = ""): Files {
    if (revision === undefined || paths.size === 0) return [];
    const listed = listFiles(this.root, revision, []).filter(({ path }) => paths.has(path));
    const readers = blobReaders(this.root, listed);
    return listed.map(({ path }, at) => [path, { path: label + this.local(path), read: readers[at] as () => Buffer }]);
  }

  filesOnDisk(paths: Set<string>): Files {
    const existing = [...paths].filter((path) => existsSync(join(this.root, path)));
    return existing.map((path) => [path, diskFile(this.local(path), this.workspace)]);
  }
}

/** From HEAD, or from where the branch left `since`, to the work tree or, if `staged`, to the index. */
export async function changedPairs(
  { since, staged }: { since?: string; staged?: boolean },
  workspace: Workspace,
): Promise<[before: Pair[], after: Pair[]]> {
  const repository = new GitRepository(workspace);
  const { root } = repository;
  const base = since === undefined ? commitOf(root, "HEAD") : forkPoint(root, since);
  const paths = repository.withOtherHalves(staged ? stagedFiles(root, base) : changedSince(root, base ?? "HEAD"));
  const before = repository.filesAt(base, paths, `${since ?? "HEAD"}:`);
  const after = staged ? repository.filesAt("", paths) : repository.filesOnDisk(paths);
  return [await pairsOf(before, "git"), await pairsOf(after, staged ? "git" : "disk")];
}

async function pairsOf(files: Files, origin: Pair["origin"]): Promise<Pair[]> {
  const pairs = pairUp(files, origin, false);
  for (const [path, file] of files.filter(([path]) => ARCHIVE.test(path))) {
    const { pairsInArchive } = await import("./archive.ts");
    try {
      for (const pair of pairsInArchive(file.read(), file.path))
        pairs.push({ ...pair, stem: posix.join(path, pair.stem), named: false });
    } catch (error) {
      if (!(error instanceof TooLargeError)) pairs.push(unreadablePair(file.path, "archive", error));
    }
  }
  return pairs;
}
