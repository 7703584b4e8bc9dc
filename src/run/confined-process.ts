// Starts the process that runs playbook code, with as little as Node can be made to give it.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MEBIBYTE } from "../platform/limits.ts";
import { RUN_LIMITS } from "./limits.ts";
import { cachedSnapshot } from "./snapshot-cache.ts";

export function startConfinedProcess(): ChildProcessWithoutNullStreams {
  const script = realpathSync(join(builtFolder(), "python-process.js"));
  const pyodide = dirname(createRequire(script).resolve("pyodide/package.json"));
  const snapshot = cachedSnapshot();
  const readable = [script, pyodide, ...(snapshot ? [snapshot] : [])];
  const flags = [
    process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
    ...readable.map((path) => `--allow-fs-read=${path}`),
    "--disallow-code-generation-from-strings",
    "--no-warnings",
    `--max-old-space-size=${RUN_LIMITS.memoryBytes / MEBIBYTE}`,
    // A short run ends before checking all of Python, or optimising much of it, would pay.
    "--wasm-lazy-validation",
    "--wasm-tiering-budget=6000000",
  ];
  return spawn(process.execPath, [...flags, ...readable], { env: { TZ: "UTC" }, windowsHide: true });
}

/** In the build, `import.meta.url` is the path of a chunk. Tests and benches run this file two folders below the root. */
function builtFolder(): string {
  const url = import.meta.url;
  return url.startsWith("file:") ? fileURLToPath(new URL("../../dist", url)) : dirname(url);
}
