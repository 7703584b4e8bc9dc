// V8 would spend 300 MB and seconds of a core on optimising ruff, and only a flag stops it. A server sets no flags, so there
// ruff runs in a process of its own. Rules cannot wait for a promise, so a thread talks to that process while this one blocks.
import { dirname, join } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { judgePythonWith, type PythonFault } from "../languages/python/ruff.ts";

export interface Link {
  port: MessagePort;
  /** Becomes 1 when an answer is on the port. */
  isAnswered: Int32Array;
}

const PATIENCE_MS = 60_000;

export function runRuffApart(): void {
  let link: (Link & { thread: Worker }) | undefined;
  judgePythonWith((code) => {
    link ??= start();
    const { port, isAnswered, thread } = link;
    Atomics.store(isAnswered, 0, 0);
    port.postMessage(code);
    Atomics.wait(isAnswered, 0, 0, PATIENCE_MS);
    const faults: PythonFault[] | undefined = receiveMessageOnPort(port)?.message;
    if (faults) return faults;
    link = undefined;
    void thread.terminate();
    throw new Error("The process that checks Python gave no answer.");
  });
}

function start() {
  const { port1, port2 } = new MessageChannel();
  const isAnswered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  // In the build, `import.meta.url` is the path of this chunk.
  const thread = new Worker(join(dirname(import.meta.url), "ruff-process.js"), {
    workerData: { port: port2, isAnswered } satisfies Link,
    transferList: [port2],
    env: {},
  });
  thread.unref();
  return { port: port1, isAnswered, thread };
}
