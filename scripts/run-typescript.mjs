// Runs one TypeScript file of the project on any supported Node: run-typescript.mjs FOLDER NAME [ARGUMENTS]
import { spawnSync } from "node:child_process";
import { build } from "esbuild";
import { viewerForEsbuild } from "./viewer.mjs";

const [folder, name, ...args] = process.argv.slice(2);
const outfile = `node_modules/.cache/soarctl-${folder}-${name}.mjs`;
await build({
  entryPoints: [`${folder}/${name}.ts`],
  outfile,
  bundle: true,
  packages: "external",
  plugins: [viewerForEsbuild],
  format: "esm",
  platform: "node",
  logLevel: "warning",
});
process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: "inherit" }).status ?? 1;
