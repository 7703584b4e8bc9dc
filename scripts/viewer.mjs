// Bundles src/viewer/ for browsers, and offers the result as text to the code that writes pages.
import { build } from "esbuild";

const ID = "virtual:viewer";

async function moduleText() {
  const { outputFiles } = await build({
    entryPoints: ["src/viewer/main.ts", "src/viewer/viewer.css"],
    outdir: ".",
    bundle: true,
    minify: true,
    target: ["chrome123", "firefox120", "safari17.5"],
    write: false,
    logLevel: "warning",
  });
  const [script, style] = outputFiles.map(({ text }) => JSON.stringify(text.trimEnd()));
  return `export const script = ${script}, style = ${style};`;
}

export const viewerForEsbuild = {
  name: "viewer",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^${ID}$`) }, ({ path }) => ({ path, namespace: "viewer" }));
    onLoad({ filter: /./, namespace: "viewer" }, async () => ({ contents: await moduleText() }));
  },
};

export const viewerForVitest = {
  name: "viewer",
  resolveId: (id) => (id === ID ? id : undefined),
  load: (id) => (id === ID ? moduleText() : undefined),
};
