// Where a working copy stands in git.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../platform/errors.ts";
import { commitOf, git, type HeadMove, headMoves } from "../platform/git.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { WorkingCopy } from "./working-copy.ts";

export interface Checkout {
  root: string;
  /** HEAD, or the revision that was named in place of files. */
  commit: string;
  isHead: boolean;
  isShallow: boolean;
  moves: HeadMove[];
}

/** Undefined for an archive, outside a repository, before its first commit, and where there is no git. */
export function checkoutOf({ folder, isOnDisk, locals }: WorkingCopy, workspace: Workspace): Checkout | undefined {
  const revisions = isOnDisk
    ? ["HEAD"]
    : [...locals.values()].flatMap(({ item }) =>
        item ? [item.pair.origin === "git" && item.jsonPath.split(":")[0]] : [],
      );
  const [revision = false, ...others] = new Set(revisions);
  if (revision === false || others.length > 0) return undefined;
  try {
    const start = isOnDisk ? existingPart(workspace.locate(folder)) : workspace.root;
    const questions = ["--show-toplevel", "--is-shallow-repository", "--verify", "--end-of-options"];
    const answer = git(start, ["rev-parse", ...questions, `${revision || "HEAD"}^{commit}`]);
    const [root = "", shallow, commit = ""] = answer.toString().split("\n");
    const isHead = isOnDisk || commit === commitOf(root, "HEAD");
    return { root, commit, isHead, isShallow: shallow === "true", moves: isHead ? headMoves(root) : [] };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function existingPart(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : existingPart(dirname(path));
}
