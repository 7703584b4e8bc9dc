#!/usr/bin/env node
// Loads the built chunks with their bytecode, which halves what start-up adds to Node's own.
// Bytecode suits only the Node and the system that built it; any other compiles the source.
const { existsSync, readFileSync } = require("node:fs");
const { wrap } = require("node:module");
const { join } = require("node:path");
const { Script } = require("node:vm");

const dist = join(__dirname, "..", "dist");
const bytecode = join(dist, `bytecode-${process.version}-${process.platform}-${process.arch}`);
const hasBytecode = existsSync(bytecode);
const chunks = new Map();

function loadWithBytecode(specifier) {
  if (!specifier.startsWith("./")) return require(specifier);
  if (!chunks.has(specifier)) {
    const filename = join(dist, specifier);
    const chunk = { exports: {} };
    chunks.set(specifier, chunk);
    const cachedData = hasBytecode ? readFileSync(join(bytecode, `${specifier}.bin`)) : undefined;
    const script = new Script(wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    script.runInThisContext()(chunk.exports, loadWithBytecode, chunk, filename);
  }
  return chunks.get(specifier).exports;
}

/** Only Node's own loader applies source maps to stack traces. */
function loadWithSourceMaps(specifier) {
  process.setSourceMapsEnabled(true);
  return require(join(dist, specifier));
}

const load = process.env.SOARCTL_DEBUG ? loadWithSourceMaps : loadWithBytecode;
// A worker thread asks for a chunk of its own.
if (require.main === module) load("./main.js").main(process.argv.slice(2));
else module.exports = load;
