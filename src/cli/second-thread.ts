// A command that only reads many playbooks uses two cores. A second thread makes the same call, and when it comes to the same
// list, each thread takes the next item that is free. If the second is slow to start or fails, the first simply does more.
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Turns } from "../platform/work-through.ts";
import type { ShellOptions } from "./shell.ts";

export interface Call {
  /** The command's first word, and the operation's name. */
  word: string;
  name: string;
  input: Record<string, unknown>;
  options: ShellOptions;
}

export interface Job extends Call {
  names: string[];
  /** How many items have been taken. */
  taken: Int32Array;
}

export function startSecondThread<Result>(call: Call, names: string[]): Turns<Result> | undefined {
  if (availableParallelism() < 2) return undefined;
  const taken = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  // In the build, `import.meta.url` is the path of this chunk.
  const loader = join(dirname(import.meta.url), "..", "bin", "soarctl.js");
  const thread = new Worker(`require(${JSON.stringify(loader)})("./second-call.js")`, {
    eval: true,
    workerData: { ...call, names, taken } satisfies Job,
    // The same stack as this thread has, so that code nests too deeply in both or in neither.
    resourceLimits: { maxYoungGenerationSizeMb: 24, stackSizeMb: 1.15 },
  });
  const theirs = new Promise<Map<number, Result>>((resolve) => {
    const giveUp = () => resolve(new Map());
    thread.once("message", resolve).once("error", giveUp).once("exit", giveUp);
  });
  return {
    take: () => Atomics.add(taken, 0, 1),
    async exchange(done) {
      const results = done.size < names.length ? await theirs : new Map();
      void thread.terminate();
      return results;
    },
  };
}
