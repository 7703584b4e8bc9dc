// The entry point of the second thread; see second-thread.ts.
import { isDeepStrictEqual } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import { loadOperations } from "../operations/index.ts";
import type { Turns } from "../platform/work-through.ts";
import type { Job } from "./second-thread.ts";
import { shellOf } from "./shell.ts";

async function callAgain({ word, name, input, options, names, taken }: Job): Promise<void> {
  const operation = (await loadOperations(word)).find((one) => one.name === name);
  if (!operation) return;
  // Only the first thread prints, so it must itself meet each secret that it is to hide, and each cause for a remark.
  const leftToTheFirst = new Set<number>();
  let current = -1;
  const leave = () => void leftToTheFirst.add(current);

  async function share<Result>(ownNames: string[]): Promise<Turns<Result>> {
    // In a thread, this ends only the thread.
    if (!isDeepStrictEqual(ownNames, names)) process.exit();
    return {
      take() {
        current = Atomics.add(taken, 0, 1);
        return current;
      },
      exchange(done) {
        for (const at of leftToTheFirst) done.delete(at);
        parentPort?.postMessage(done);
        process.exit();
      },
    };
  }
  const { gate, frontend } = shellOf(options);
  await gate.call(operation, input, { ...frontend, remark: leave, foundSecret: leave, progress() {}, share });
}

void callAgain(workerData);
