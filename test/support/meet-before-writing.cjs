// Preloaded into two processes: each waits for the other before its first change to the disk, so both have read by then.
const fs = require("node:fs");
const { join } = require("node:path");
const folder = process.env.MEETING_FOLDER;
const { mkdirSync } = fs;
const arrive = () => fs.writeFileSync(join(folder, String(process.pid)), "");
process.on("exit", arrive);
fs.mkdirSync = (...given) => {
  arrive();
  while (fs.readdirSync(folder).length < 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  return mkdirSync(...given);
};
require("node:module").syncBuiltinESMExports();
