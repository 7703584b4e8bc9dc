// npm runs this after `npm ci`, before it packs, and in its own clone when it installs from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global: isGlobal, npm_config_install_links: copies, npm_execpath: npm } = process.env;

// npm hands --global on to the install in its clone, which therefore gets no build tools. That install also writes to the
// folder that the outer one is filling. `bundleDependencies` in package.json makes the outer one wait for it.
if (!existsSync("node_modules/esbuild")) {
  // npm would link to the clone, and then delete it.
  if (isGlobal === "true" && copies !== "true") {
    console.error("soarctl: add --install-links, as in: npm install --global --install-links git+URL");
    process.exit(1);
  }
  const install = ["ci", "--global=false", "--prefix", ".", "--include=dev", "--ignore-scripts", "--no-audit"];
  execFileSync(process.execPath, [npm, ...install], { stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");
