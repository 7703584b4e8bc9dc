// Bundles the CLI into the chunks that bin/soarctl.js loads. Each command is its own, loaded when it is asked for.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build, transform } from "esbuild";
import { viewerForEsbuild } from "./viewer.mjs";

const outdir = process.argv[2] ?? "dist";
const shared = { platform: "node", target: "node20", minify: true, sourcesContent: false, logLevel: "warning" };

// esbuild splits only ES modules, but Node's loader for those is the slowest part of a short run.
const { metafile, outputFiles } = await build({
  ...shared,
  entryPoints: {
    main: "src/cli/main.ts",
    "second-call": "src/cli/second-call.ts",
    "ruff-process": "src/cli/ruff-process.ts",
  },
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  // What faces the network or unpacks archives is installed, not bundled, so that audits and updates reach it.
  external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
  plugins: [viewerForEsbuild],
  sourcemap: "inline",
  metafile: true,
  write: false,
});
const asCommonJs = {
  ...shared,
  format: "cjs",
  sourcemap: "external",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__filename" },
  banner: '"use strict";',
  // esbuild exports through getters, which would cost each call between chunks. So no export may be assigned to later.
  footer: "module.exports={__esModule:true,...module.exports};",
};
const chunks = await Promise.all(
  outputFiles.map(async ({ path, text }) => ({ path, ...(await transform(text, asCommonJs)) })),
);

rmSync(outdir, { recursive: true, force: true });
const bytecode = join(outdir, `bytecode-${process.version}-${process.platform}-${process.arch}`);
mkdirSync(bytecode, { recursive: true });
writeFileSync(join(outdir, "package.json"), JSON.stringify({ type: "commonjs" }));
for (const { path, code, map } of chunks) {
  const source = `${code}//# sourceMappingURL=${basename(path)}.map\n`;
  // Compile every function now, but save the bytecode under the flags that will load it.
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(source));
  setFlagsFromString("--lazy");
  writeFileSync(path, source);
  writeFileSync(`${path}.map`, map);
  writeFileSync(join(bytecode, `${basename(path)}.bin`), script.createCachedData());
}

// The process that runs playbook code may read only itself, so it is one file, with the Python shim inside.
await build({
  ...shared,
  entryPoints: ["src/run/python/process.ts"],
  outfile: join(outdir, "python-process.js"),
  bundle: true,
  loader: { ".py": "text" },
});

// The bundle holds other people's code, so their licences travel with it.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
});
writeFileSync(join(outdir, "THIRD_PARTY_LICENCES.txt"), notices.join(`\n${"-".repeat(80)}\n`));
