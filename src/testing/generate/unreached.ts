import type { CoverageReport } from "../coverage.ts";

/** The branches not taken in the blocks that ran, and then the blocks that did not run. */
export function unreached({ blocks, branches }: CoverageReport): string[] {
  const ofReached = branches.missed.filter(({ block }) => !blocks.missed.includes(block));
  return [...ofReached.map(({ block, branch }) => `${block} branch ${branch}`), ...blocks.missed];
}
