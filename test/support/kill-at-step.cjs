// Preloaded into a process: kills it just after its Nth change to the disk. A write to an open file is also cut short.
const fs = require("node:fs");
let steps = Number(process.env.KILL_AT_STEP);
for (const name of ["renameSync", "writeFileSync", "mkdirSync", "fdatasyncSync", "unlinkSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    const isAppend = name === "writeFileSync" && typeof target === "number";
    if (isAppend && --steps === 0) {
      real(target, rest[0].slice(0, 90), rest[1]);
      process.kill(process.pid, "SIGKILL");
    }
    const result = real(target, ...rest);
    if (--steps === 0) process.kill(process.pid, "SIGKILL");
    return result;
  };
}
require("node:module").syncBuiltinESMExports();
