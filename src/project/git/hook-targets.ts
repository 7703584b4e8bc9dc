// Which of the files that git names to a hook are playbooks.
import { changedSince } from "../../platform/git.ts";
import { changedPairs, GitRepository } from "../../sources/changed.ts";
import type { SourceContext } from "../../sources/context.ts";
import { pairOnDisk } from "../../sources/disk.ts";
import { loadPair } from "../../sources/load.ts";
import { isHalf, type Pair } from "../../sources/pair.ts";

/** A pair that cannot be read is ours too, so that its error is reported. */
function isOurs(pair: Pair, kind?: string): boolean {
  try {
    const loaded = loadPair({ ...pair, named: false });
    return loaded !== undefined && (kind === undefined || loaded.kind === kind);
  } catch {
    return true;
  }
}

export function referencesOnDisk(files: string[], { workspace }: SourceContext, kind?: string): string[] {
  const pairs = files.filter(isHalf).map((file) => pairOnDisk(file, workspace));
  return [
    ...new Set(pairs.filter((pair) => isOurs(pair, kind)).flatMap((pair) => (pair.json ?? pair.python)?.path ?? [])),
  ];
}

/** The index is what gets committed. Where the work tree equals it, its files give findings that can be clicked. */
export async function stagedReferences({ workspace }: SourceContext): Promise<string[]> {
  const repository = new GitRepository(workspace);
  const unstaged = repository.withOtherHalves(changedSince(repository.root));
  const [, staged] = await changedPairs({ staged: true }, workspace);
  return staged
    .filter((pair) => pair.origin === "git" && isOurs(pair))
    .map((pair) => {
      const path = (pair.json ?? pair.python)?.path ?? "";
      const inGit = repository.fromRoot(path);
      return unstaged.has(inGit) ? `:${inGit}` : path;
    });
}
