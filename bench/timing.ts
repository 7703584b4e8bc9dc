// Whole-process wall-clock times, and the inputs to take them on.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { compile } from "../src/compile/compile.ts";
import { sealedPair } from "../src/compile/pair.ts";
import type { Playbook } from "../src/playbook/schema.ts";

export type CommandLine = [program: string, ...args: string[]];

export const scratch = mkdtempSync(join(tmpdir(), "soarctl-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

process.env.SOARCTL_HOME = join(scratch, "home");

export const BARE_NODE: CommandLine = [process.execPath, "-e", "0"];

export function soarctl(...args: string[]): CommandLine {
  return [process.execPath, resolve("bin/soarctl.js"), ...args];
}

export function baseline(folder: string): CommandLine {
  // A version manager's shim would add its own start-up to the baseline.
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  return [python, "-W", "ignore", resolve("bench/baseline.py"), folder];
}

/** The median milliseconds of each command. They take turns, so that a busy moment slows them all. */
export function race(commands: CommandLine[], rounds: number, exitCodes = [0, 1]): number[] {
  const times = commands.map((): number[] => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [at, [program, ...args]] of commands.entries()) {
      const start = performance.now();
      const { status, stderr } = spawnSync(program, args, { stdio: ["ignore", "ignore", "pipe"] });
      times[at]?.push(performance.now() - start);
      if (!exitCodes.includes(status ?? -1)) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    }
  }
  return times.map((own) => own.sort((a, b) => a - b)[own.length >> 1] as number);
}

/** The same Node command, made to record its peak memory. Ask for `megabytes` after it has ended. */
export function withPeakMemory([node, ...args]: CommandLine) {
  const [hook, record] = [join(scratch, "peak.cjs"), join(scratch, "peak.txt")];
  rmSync(record, { force: true });
  writeFileSync(
    hook,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(record)}, String(process.resourceUsage().maxRSS)));`,
  );
  const command: CommandLine = [node, "--require", hook, ...args];
  return { command, megabytes: () => Math.round(Number(readFileSync(record, "utf8")) / 1000) };
}

/** Points every later command at a sandbox, and gives the function that stops it. */
export async function startSandbox(...args: string[]): Promise<() => void> {
  const [node, ...serve] = soarctl("sandbox", ...args, "--port", "0", "--json");
  const sandbox = spawn(node, serve, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => sandbox.kill());
  Object.assign(process.env, JSON.parse(String((await once(sandbox.stdout, "data"))[0])));
  return () => sandbox.kill();
}

/** A folder of `size` pairs, spread evenly over `stems` and repeating them if there are too few. */
export function sampleFolder(stems: string[], size: number, name = `sample-${size}`): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (let at = 0; at < size; at += 1) {
    const stem = stems[Math.floor((at * stems.length) / size)];
    for (const extension of [".json", ".py"])
      copyFileSync(stem + extension, join(folder, `playbook_${at}${extension}`));
  }
  return folder;
}

export function savedGraph(name: string, playbook: Playbook): string {
  const { json, python } = sealedPair(compile(playbook));
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, `${name}.py`), python);
  writeFileSync(join(folder, `${name}.json`), json);
  return join(folder, `${name}.json`);
}
