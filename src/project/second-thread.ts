// Large folders are checked on two cores. This thread works from the front of the list, and a second from the back,
// until they meet; so if the second is slow to start or has no core, this one simply does more.
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";
import { type Entry, type Visit, visitPairs } from "./batch.ts";
import type { ProjectOptions } from "./project.ts";

export interface Job {
  root: string;
  options: ProjectOptions & { paths: string[]; strict?: boolean };
  /** The path of each pair. The second thread lists the folders itself, and stays out if it finds others. */
  listed: string[];
  /** One for each pair, set by the thread that takes it. */
  claims: Int8Array;
}

/** Loads only the pairs that the other thread has not taken. */
export function claiming(pairs: Pair[], claims: Int8Array, onTaken?: (pair: Pair) => void): typeof loadPair {
  const indexes = new Map(pairs.map((pair, at) => [pair, at]));
  return (pair) => {
    if (Atomics.exchange(claims, indexes.get(pair) as number, 1) === 0) return loadPair(pair);
    onTaken?.(pair);
    return undefined;
  };
}

export async function onTwoThreads<Result extends { status: string }>(
  pairs: Pair[],
  job: Pick<Job, "root" | "options">,
  visit: Visit<Result>,
) {
  if (availableParallelism() < 2) return visitPairs(pairs, visit);
  const claims = new Int8Array(new SharedArrayBuffer(pairs.length));
  // In the build, `import.meta.url` is the path of this chunk.
  const loader = join(dirname(import.meta.url), "..", "bin", "soarctl.js");
  const worker = new Worker(`require(${JSON.stringify(loader)})("./check-thread.js")`, {
    eval: true,
    workerData: { ...job, listed: pairs.map(({ path }) => path), claims } satisfies Job,
    // The same stack as this thread has, so that code nests too deeply in both or in neither.
    resourceLimits: { maxYoungGenerationSizeMb: 24, stackSizeMb: 1.15 },
  });
  const theirs = new Promise<Entry<Result>[] | undefined>((resolve) => {
    const giveUp = () => resolve(undefined);
    worker.once("message", resolve).once("error", giveUp).once("exit", giveUp);
  });
  try {
    const taken: Pair[] = [];
    const ours = await visitPairs(
      pairs,
      visit,
      claiming(pairs, claims, (pair) => taken.push(pair)),
    );
    const rest = taken.length === 0 ? [] : ((await theirs) ?? (await visitPairs(taken, visit)).playbooks);
    return { playbooks: [...ours.playbooks, ...rest], passedOver: [] };
  } finally {
    void worker.terminate();
  }
}
