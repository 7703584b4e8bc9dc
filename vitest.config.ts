import { defineConfig } from "vitest/config";
import { viewerForVitest } from "./scripts/viewer.mjs";

/** Each starts a process for every step, page, tool or story. `npm test` leaves them out, and CI runs them too. */
const EXHAUSTIVE = [
  "cli/package",
  "docs/sessions",
  "gate/faults",
  "mcp/fixing",
  "mcp/sweep",
  "operations/ship/others-changes",
  "operations/ship/sync",
  "project/overwrite",
  "project/writers",
  "ship/two-people",
  "soar/examples",
  "soar/sweep",
  "testing/record",
].map((name) => `test/${name}.test.ts`);

export default defineConfig(({ mode }) => ({
  plugins: [viewerForVitest],
  test: {
    include: mode === "exhaustive" ? EXHAUSTIVE : ["test/**/*.test.ts"],
    exclude: mode === "usual" ? EXHAUSTIVE : [],
    globalSetup: "test/support/build.ts",
    // A worker mostly waits for the commands that it starts.
    maxWorkers: "150%",
    // Loading the product afresh for each file would take a tenth of the time.
    isolate: false,
    unstubEnvs: true,
    // As in the CLI: V8 would spend seconds on optimising ruff.
    execArgv: ["--liftoff-only"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
