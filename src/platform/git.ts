import { spawnSync } from "node:child_process";
import { basename, dirname, join, relative, resolve } from "node:path";
import { errorCode, InputError } from "./errors.ts";
import { TooLargeError } from "./files.ts";
import { LIMITS } from "./limits.ts";
import { realPath } from "./paths.ts";
import { IS_WINDOWS, programOnPath } from "./windows.ts";
import { slashed } from "./workspace.ts";

const MAX_OUTPUT = 2 ** 31 - 1;
const NO_GIT = "git is not installed, or is not on the PATH.";
/** Windows takes a command line of 32,767 characters. */
const MAX_PATHS_LENGTH = 24_000;

/** Runs git without a shell. Paths in the arguments are taken literally, never as patterns. */
export function git(folder: string, gitArguments: string[], input?: string): Buffer {
  const program = IS_WINDOWS ? programOnPath("git.exe") : "git";
  if (!program) throw new InputError(NO_GIT);
  const { error, status, stdout, stderr } = spawnSync(program, ["--literal-pathspecs", ...gitArguments], {
    cwd: folder,
    input,
    maxBuffer: MAX_OUTPUT,
    windowsHide: true,
  });
  if (errorCode(error) === "ENOENT") throw new InputError(NO_GIT);
  if (status !== 0)
    throw new InputError(
      `git: ${
        String(stderr)
          .trim()
          .replace(/^fatal: /, "") || error?.message
      }`,
    );
  return stdout;
}

export function repositoryRoot(folder: string): string {
  return resolve(git(folder, ["rev-parse", "--show-toplevel"]).toString().replace(/\n$/, ""));
}

/** A path on disk as git spells it. Links above the file, such as macOS's /tmp, are resolved, as they are in `root`. */
export function pathInGit(root: string, absolute: string): string {
  return slashed(relative(root, join(realPath(dirname(absolute)), basename(absolute))));
}

export interface GitFile {
  /** From the repository's root, with forward slashes. */
  path: string;
  id: string;
}

/** The regular files at or under some paths, in a revision or, for the empty revision, in the index. */
export function listFiles(root: string, revision: string, paths: string[]): GitFile[] {
  const command =
    revision === "" ? ["ls-files", "--stage", "-z"] : ["ls-tree", "-r", "-z", "--end-of-options", revision];
  // `ls-tree` takes a `--` after the revision for a path, which matches nothing.
  const listing = git(root, [...command, ...(paths.length > 0 ? ["--", ...paths] : [])]).toString();
  return listing.split("\0").flatMap((record) => {
    const [, id, path] = /^100\d{3} (?:blob )?(\w+)(?: 0)?\t(.*)$/s.exec(record) ?? [];
    return id && path ? [{ id, path }] : [];
  });
}

const BATCH_FILES = 2000;

/** Gives a reader for each file. Reading one fetches its neighbours too, so a folder costs few processes and bounded memory. */
export function blobReaders(root: string, files: GitFile[]): (() => Buffer)[] {
  let batch = new Map<string, Buffer>();
  return files.map(({ id, path }, at) => () => {
    if (!batch.has(id)) {
      const start = at - (at % BATCH_FILES);
      batch = readBlobs(
        root,
        files.slice(start, start + BATCH_FILES + 1).map(({ id }) => id),
      );
    }
    const bytes = batch.get(id);
    if (!bytes) throw new InputError(`${path}: git does not have its content. In a partial clone, fetch it first.`);
    if (bytes.length > LIMITS.fileBytes) throw new TooLargeError(path, LIMITS.fileBytes);
    return bytes;
  });
}

export function readBlobs(root: string, ids: string[]): Map<string, Buffer> {
  const output = git(root, ["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const headerEnd = output.indexOf("\n", at);
    const [id = "", kind, size] = output.toString("utf8", at, headerEnd).split(" ");
    at = headerEnd + 1;
    if (kind !== "blob") continue;
    blobs.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return blobs;
}

/** One line of git's answer, or undefined where git says no. */
export function askGit(folder: string, gitArguments: string[]): string | undefined {
  try {
    return git(folder, gitArguments).toString().replace(/\n$/, "");
  } catch (error) {
    if (error instanceof InputError && error.message.startsWith("git: ")) return undefined;
    throw error;
  }
}

export function commitOf(root: string, revision: string): string | undefined {
  return askGit(root, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`]);
}

export function isAncestor(root: string, ancestor: string, commit: string): boolean {
  return askGit(root, ["merge-base", "--is-ancestor", "--end-of-options", ancestor, commit]) !== undefined;
}

/** The id of each `COMMIT:path`, or "" where there is no such file. */
export function blobIds(root: string, names: string[]): string[] {
  const input = names.map((name) => `${name.includes("\n") ? "" : name}\n`).join("");
  const lines = git(root, ["cat-file", "--batch-check"], input).toString().split("\n");
  return names.map((_, at) => /^(\w+) blob \d+$/.exec(lines[at] ?? "")?.[1] ?? "");
}

/**
 * The commits of a history that change something under some paths, each before its parents, with the files that it changes.
 * With very many paths, it gives the other commits too.
 */
export function changesIn(root: string, commit: string, wanted: string[]): Map<string, string[]> {
  const paths = wanted.join(" ").length > MAX_PATHS_LENGTH ? [] : wanted;
  const commits = git(root, ["rev-list", "--topo-order", "--full-history", commit, "--", ...paths]).toString();
  const changes = new Map(commits.split("\n").map((id): [string, string[]] => [id, []]));
  const options = ["--stdin", "-r", "-c", "--root", "--name-only", "-z", "--no-renames"];
  let files: string[] = [];
  for (const word of git(root, ["diff-tree", ...options, "--", ...paths], commits)
    .toString()
    .split("\0")) {
    const next = changes.get(word);
    if (next) files = next;
    else files.push(word);
  }
  return changes;
}

export interface HeadMove {
  commit: string;
  /** The git command that moved it there: `commit`, `checkout`, `reset` and so on. */
  command: string;
  /** For a checkout, the branches that it went from and to. */
  from?: string;
  to?: string;
}

/** The reflog of HEAD, oldest first. */
export function headMoves(root: string): HeadMove[] {
  const log = askGit(root, ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"]) ?? "";
  const moves = log.matchAll(/^(\w+) ([\w-]*)(?:: moving from (\S+) to (\S+))?/gm);
  return [...moves].map(([, commit = "", command = "", from, to]) => ({ commit, command, from, to })).reverse();
}

/** The commit at which the current branch left a revision, so that later work on that revision does not count. */
export function forkPoint(root: string, revision: string): string {
  const commit = commitOf(root, revision);
  if (!commit) throw new InputError(`${revision}: git knows no such commit. In a shallow clone, fetch it first.`);
  const fork = askGit(root, ["merge-base", commit, "HEAD"]);
  if (fork) return fork;
  throw new InputError(
    `${revision}: shares no history with HEAD. In a shallow clone, run \`git fetch --unshallow\` at a shell.`,
  );
}

const CHANGED_NAMES = ["diff", "--name-only", "-z", "--no-renames", "--no-relative"];

/** The files in which the work tree differs from a commit or, with none, the index; deleted and untracked ones too. */
export function changedSince(root: string, commit?: string): string[] {
  const untracked = namesFrom(root, ["ls-files", "-z", "--others", "--exclude-standard"]);
  return [...new Set([...namesFrom(root, [...CHANGED_NAMES, ...(commit ? [commit] : []), "--"]), ...untracked])];
}

/** The files that differ between the index and a commit, by default HEAD or, before the first commit, nothing. */
export function stagedFiles(root: string, commit?: string): string[] {
  return namesFrom(root, [...CHANGED_NAMES, "--cached", ...(commit ? [commit, "--"] : [])]);
}

export function namesFrom(root: string, gitArguments: string[]): string[] {
  return git(root, gitArguments).toString().split("\0").slice(0, -1);
}

/** Where git keeps one of its own files, such as `hooks` or `info/attributes`. */
export function gitPath(root: string, name: string): string {
  return resolve(root, git(root, ["rev-parse", "--git-path", name]).toString().replace(/\n$/, ""));
}
