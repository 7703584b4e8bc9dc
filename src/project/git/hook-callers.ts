// A commit that renames or removes a callee, or one of its inputs or outputs, can break playbooks that it does not touch.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { askGit, changedSince } from "../../platform/git.ts";
import { changedPairs, GitRepository } from "../../sources/changed.ts";
import type { SourceContext } from "../../sources/context.ts";
import type { Pair } from "../../sources/pair.ts";
import { searchRevision } from "../../sources/revision.ts";
import { entryOf } from "../callee-index.ts";
import { callersOf } from "../calls.ts";

/** References to the callers, as they will be committed. With `since`, the change is all that the branch has made. */
export async function stagedCallers(since: string | undefined, { workspace }: SourceContext): Promise<string[]> {
  if (askGit(workspace.root, ["rev-parse", "--git-dir"]) === undefined) return [];
  const [before, after] = await changedPairs({ staged: true, since }, workspace);
  const now = new Map(after.map((pair) => [pair.stem, pair]));
  const altered = before.filter((pair) => !keepsItsPorts(pair, now.get(pair.stem)));
  if (altered.length === 0) return [];

  const repository = new GitRepository(workspace);
  const names = new Set(altered.map(({ stem }) => posix.basename(stem).normalize()));
  const staged = askGit(repository.root, ["ls-files", "--", "."]) ? searchRevision("", "", workspace).pairs : [];
  // Files on disk give findings that can be clicked, but only stand for the index where they equal it.
  const differs = repository.withOtherHalves(changedSince(repository.root)).size > 0;
  return callersOf(names, staged).map(({ json, python }) => {
    const reference = (json ?? python)?.path ?? "";
    return differs ? reference : repository.local(reference.slice(":".length));
  });
}

function keepsItsPorts(before: Pair, after: Pair | undefined): boolean {
  const [old, now] = [before, after].map((pair) => pair && entryOf(pair)?.callee);
  return !old || (!!now && isDeepStrictEqual([old.inputs, old.outputs], [now.inputs, now.outputs]));
}
