import { defineConfig } from "vitest/config";
import { viewerForVitest } from "./scripts/viewer.mjs";

export default defineConfig({
  plugins: [viewerForVitest],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
