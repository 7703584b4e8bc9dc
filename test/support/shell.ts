import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { BIN, type Scratch } from "./cli.ts";

/** Whether a POSIX system has this program. */
export const hasProgram = (name: string) =>
  process.platform !== "win32" && spawnSync("sh", ["-c", `command -v ${name}`]).status === 0;

/** All the variables of a shell that has `soarctl`, and whatever else is in the home's `bin`, on its PATH. */
export function shellEnvironment(home: Scratch) {
  addProgram(home, "soarctl", `exec "${process.execPath}" "${BIN}" "$@"`);
  return { HOME: home.root, PATH: [home.path("bin"), dirname(process.execPath), process.env.PATH].join(delimiter) };
}

export function addProgram(home: Scratch, name: string, script: string): void {
  home.write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(home.path(`bin/${name}`), 0o755);
}
