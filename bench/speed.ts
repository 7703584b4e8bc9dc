// Times everything in one run: npm run bench -- speed CORPUS [PART...]
import { spawnSync } from "node:child_process";
import { corpusFolder } from "./corpus-files.ts";
import { printOffline } from "./speed/offline.ts";
import { printRuns } from "./speed/runs.ts";
import { printSingleCalls } from "./speed/single-calls.ts";
import { printTargets } from "./speed/targets.ts";
import { printTests } from "./speed/tests.ts";

const bench = (...args: string[]) =>
  spawnSync(process.execPath, ["scripts/run-typescript.mjs", "bench", ...args], { stdio: "inherit" });

const PARTS = {
  targets: printTargets,
  test: printTests,
  gate: () => bench("gate"),
  guard: () => bench("guard"),
  pull: () => bench("pull", corpusFolder()),
  offline: printOffline,
  runs: printRuns,
  calls: printSingleCalls,
};

const chosen = process.argv.slice(3);
for (const [name, run] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await run();
