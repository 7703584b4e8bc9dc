// The entry point of ruff's process, and of the thread that talks to it; see ruff-apart.ts.
import { type ChildProcess, spawn } from "node:child_process";
import { isMainThread, workerData } from "node:worker_threads";
import { type PythonFault, pythonFaults } from "../languages/python/ruff.ts";
import type { Link } from "./ruff-apart.ts";
import { WASM_FLAGS } from "./v8-flags.ts";

function relay({ port, isAnswered }: Link): void {
  const answer = (faults?: PythonFault[]) => {
    if (faults) port.postMessage(faults);
    Atomics.store(isAnswered, 0, 1);
    Atomics.notify(isAnswered, 0);
  };
  // Under a desktop client on Windows, the process would otherwise open a console window.
  const start = () =>
    spawn(process.execPath, [...WASM_FLAGS, import.meta.url], {
      env: {},
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      windowsHide: true,
    })
      .on("message", answer)
      .on("error", () => answer())
      .on("disconnect", () => answer());
  let ruff: ChildProcess | undefined;
  port.on("message", (code: string) => {
    if (!ruff?.connected) ruff = start();
    ruff.send(code);
  });
}

// The process ends by itself when the server does, since its channel then closes.
if (isMainThread) process.on("message", (code: string) => process.send?.(pythonFaults(code)));
else relay(workerData);
