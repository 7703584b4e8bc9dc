// `merge --resolve`: merges again, as whole pairs, what git could not merge one file at a time.
import { posix } from "node:path";
import type { PairText } from "../../compile/pair.ts";
import { type Choices, eachOf, type Three } from "../../diff/merge/conflict.ts";
import { type Merged, mergePairs } from "../../diff/merge/merge.ts";
import { InputError } from "../../platform/errors.ts";
import type { FileContent } from "../../platform/files.ts";
import { git } from "../../platform/git.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { GitRepository } from "../../sources/changed.ts";
import { type ConflictedPair, conflictedPairs } from "../../sources/conflicted.ts";
import type { SourceContext } from "../../sources/context.ts";
import { type LoadedPlaybook, loadPair } from "../../sources/load.ts";
import { withoutExtension } from "../../sources/pair.ts";
import type { Batch, Entry } from "../batch.ts";
import { assertChoicesUsed, type MergeResult, mergeResultOf } from "../merge.ts";
import { filesOf, pathsOf, saveFiles } from "../write.ts";
import { isLeftByGit, isSameText } from "./left-by-git.ts";

export async function resolveConflicts(
  paths: string[],
  choices: Choices,
  force: boolean,
  { workspace }: SourceContext,
): Promise<Batch<MergeResult>> {
  const repository = new GitRepository(workspace);
  const wanted = paths.map((path) => withoutExtension(repository.fromRoot(path)));
  const isWanted = ({ stem }: ConflictedPair) =>
    wanted.length === 0 || wanted.some((path) => path === "" || `${stem}/`.startsWith(`${path}/`));

  const playbooks: Entry<MergeResult>[] = [];
  const labelOf = (stem: string) => ({ path: repository.local(`${stem}.json`), name: posix.basename(stem) });
  const merges: { stem: string; chosen: Merged; result: MergeResult; files: FileContent[] }[] = [];
  for (const { stem, sides: pairs } of conflictedPairs(repository).filter(isWanted)) {
    try {
      const sides = loadSides(pairs, labelOf(stem).path);
      if (!sides) continue;
      // Until every conflict is settled the files hold the undecided merge, which a later run can recognise as its own.
      const undecided = mergePairs(sides, new Map());
      const chosen = choices.size > 0 ? mergePairs(sides, choices) : undecided;
      if (!force) assertUntouched(stem, sides, [undecided.text, chosen.text], repository, workspace);
      const result = await mergeResultOf(chosen, sides);
      const { text } = chosen.conflicts.length > 0 ? undecided : chosen;
      merges.push({ stem, chosen, result, files: filesOf(pathsOf(repository.local(stem)), text) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      playbooks.push({ ...labelOf(stem), status: "error", message: error.message });
    }
  }
  if (playbooks.length === 0)
    assertChoicesUsed(
      choices,
      merges.map(({ chosen }) => chosen),
    );

  saveFiles(
    merges.flatMap(({ files }) => files),
    workspace,
  );
  for (const { stem, result } of merges) {
    if (result.status === "merged") git(repository.root, ["add", "--", ...Object.values(pathsOf(stem))]);
    playbooks.push({ ...labelOf(stem), ...result, file: labelOf(stem).path });
  }
  return { playbooks };
}

/** Undefined for files that are not playbooks with a graph, which stay git's business. */
function loadSides(pairs: ConflictedPair["sides"], path: string): Three<LoadedPlaybook> | undefined {
  const loaded = eachOf(pairs, (pair) => pair && loadPair(pair));
  const kinds = Object.values(loaded).map((side) => side?.kind);
  if (!kinds.includes("playbook") && !kinds.includes("python-only")) return undefined;
  const lacksPython = (side: "ours" | "theirs") => loaded[side]?.python === undefined;
  if (kinds.every((kind) => kind === "playbook") && !lacksPython("ours") && !lacksPython("theirs"))
    return loaded as Three<LoadedPlaybook>;
  throw new InputError(
    `${path}: git has no whole playbook for one of the three sides, as when a side added, removed or converted it. Choose a side for both files with \`git checkout --ours\` or \`--theirs\`.`,
  );
}

/** A file may hold what git left or what an earlier run wrote. Anything else is someone's own resolution. */
function assertUntouched(
  stem: string,
  sides: Three<LoadedPlaybook>,
  earlier: PairText[],
  repository: GitRepository,
  workspace: Workspace,
): void {
  const { jsonPath, pythonPath } = pathsOf(stem);
  for (const [half, path] of [["json", jsonPath] as const, ["python", pythonPath] as const]) {
    const file = repository.local(path);
    if (!workspace.exists(file)) continue;
    const text = workspace.read(file).toString();
    if (earlier.some((pair) => isSameText(pair[half], text))) continue;
    if (!isLeftByGit({ root: repository.root, path, text }, half, sides))
      throw new InputError(
        `${file}: was edited after git stopped. Keep that with \`git add\`, or replace it with --force.`,
      );
  }
}
