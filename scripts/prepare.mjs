// npm runs this after `npm ci`, before it packs, and in its own clone when it installs from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// For `npm install --global git+URL`, npm hands --global on to the clone's own install, which so gets no build tools.
if (!existsSync("node_modules/esbuild")) {
  const install = ["ci", "--global=false", "--prefix", ".", "--include=dev", "--ignore-scripts", "--no-audit"];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");
