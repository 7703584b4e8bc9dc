import { defineConfig } from "vitest/config";
import { viewerForVitest } from "./scripts/viewer.mjs";

export default defineConfig({
  plugins: [viewerForVitest],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    maxWorkers: "150%",
    // Loading the product afresh for each file would take a fifth of the time.
    isolate: false,
    unstubEnvs: true,
    // As the CLI sets it: V8 would spend seconds optimising ruff.
    execArgv: ["--liftoff-only"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
