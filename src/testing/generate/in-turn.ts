import { asBatch } from "../../platform/drafts.ts";
import type { SourceContext } from "../../sources/context.ts";

/** Enough to keep Python busy while the others' runs are read. */
const PLAYBOOKS_IN_HAND = 6;

/** Does a job for each playbook, a few at a time, and shows the progress. */
export async function inTurn<Result extends { name: string }>(
  jobs: (() => Promise<Result>)[],
  context: SourceContext,
): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = jobs.entries();
  let done = 0;
  const work = async () => {
    for (const [at, job] of waiting) {
      context.signal?.throwIfAborted();
      const result = await job();
      results[at] = result;
      context.progress?.(++done, jobs.length, result.name);
    }
  };
  await asBatch(() => Promise.all(Array.from({ length: PLAYBOOKS_IN_HAND }, work)));
  return results;
}
