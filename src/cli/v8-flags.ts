// A command ends before V8's optimising compilers pay for the core that they keep busy, so they are held back.
// Each flag is set as late as it can be, since V8 then refuses the bytecode of chunks that are not yet loaded.
import { subscribe } from "node:diagnostics_channel";
import { existsSync, statSync } from "node:fs";

const SERVERS = ["mcp", "guard", "sandbox"];
const BATCHES = [
  "check",
  "drift",
  "compile",
  "spec",
  "pack",
  "query",
  "diff",
  "layout-only",
  "inventory",
  "rename",
  "docs",
];
const MANY_FILES = 50;

export const WASM_FLAGS = ["--liftoff-only", "--no-wasm-dynamic-tiering", "--wasm-lazy-validation"];
// Later versions of V8 do not know the second.
const BATCH_FLAGS = [
  "--no-turbo-inlining",
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=500000"] : []),
];

// Otherwise V8 lets the garbage of a busy server grow to several times the memory in use.
const HTTP_FLAGS = ["--heap-growing-percent=100"];

export function setV8Flags(command: string, paths: string[]): void {
  if (SERVERS.includes(command)) {
    subscribe("soarctl:serving-http", () => set(HTTP_FLAGS));
    return;
  }
  const isMany =
    paths.length === 0
      ? ["check", "drift", "inventory"].includes(command)
      : paths.length > MANY_FILES || paths.some(isFolder);
  // A batch may load WebAssembly on a second thread, where nobody listens.
  if (BATCHES.includes(command) && isMany) set([...WASM_FLAGS, ...BATCH_FLAGS]);
  else subscribe("soarctl:loading-wasm", () => set(WASM_FLAGS));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function set(flags: string[]): void {
  for (const flag of flags) process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}
