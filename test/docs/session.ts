// Runs a page's commands as a reader would: in order, in one shell, from the root of a fresh clone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT, Scratch, sharePython } from "../support/cli.ts";
import { shellEnvironment } from "../support/shell.ts";
import type { ShellBlock } from "./pages.ts";

const PRELUDE = `
set -eE -o pipefail
trap 'echo "FAILED with $?: $BASH_COMMAND"' ERR
exec 2>&1
use_sandbox() {
  soarctl sandbox --port 0 "$@" > "$HOME/sandbox.env" 2> /dev/null &
  until [ -s "$HOME/sandbox.env" ]; do kill -0 $!; sleep 0.05; done
  . "$HOME/sandbox.env"
}
await_port() {
  until (: < "/dev/tcp/127.0.0.1/$1") 2> /dev/null; do kill -0 $!; sleep 0.05; done
}`;

function stepOf(line: string, showsOutput: boolean): string {
  const port = /--port (\d+).* &( +#.*)?$/.exec(line)?.[1];
  if (port) return `${line}\nawait_port ${port}`;
  const expected = /#.*\bexits (\d)/.exec(line)?.[1];
  if (!expected && !showsOutput) return line;
  const verdict = expected ? `= ${expected}` : "-le 1";
  return `code=0; { ${line}\n} || code=$?; [ $code ${verdict} ] || { echo "FAILED with $code"; exit 1; }`;
}

/** The sandbox takes three ports in a row. These lie below the range that the system hands out. */
async function freePorts(): Promise<number> {
  const first = 20_000 + 3 * Math.floor(Math.random() * 4000);
  const servers = [0, 1, 2].map((offset) => createServer().listen(first + offset, "127.0.0.1"));
  const outcomes = await Promise.allSettled(servers.map((server) => once(server, "listening")));
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return outcomes.every(({ status }) => status === "fulfilled") ? first : freePorts();
}

async function scriptOf(blocks: ShellBlock[], temporary: string): Promise<string> {
  let script = blocks.flatMap(({ lines, output }) => lines.map((line) => stepOf(line, !!output))).join("\n");
  for (const [, port] of script.matchAll(/--port (\d{4})\b/g))
    script = script.replace(new RegExp(`\\b${port}\\b`, "g"), String(await freePorts()));
  return `${PRELUDE}\n${script.replaceAll("/tmp/", `${temporary}/`)}`;
}

export async function runSession(blocks: ShellBlock[]): Promise<{ code: number; output: string }> {
  const clone = new Scratch();
  for (const folder of ["fixtures", "examples"]) cpSync(join(ROOT, folder), clone.path(folder), { recursive: true });
  clone.commit();
  clone.git("update-ref", "refs/remotes/origin/main", "HEAD");

  const home = new Scratch();
  mkdirSync(home.path("tmp"));
  sharePython(home.path(".soarctl"));
  home.write(".gitconfig", "[user]\nname = test\nemail = test@example.com\n");

  const shell = spawn("bash", ["-c", await scriptOf(blocks, home.path("tmp"))], {
    cwd: clone.root,
    env: { ...shellEnvironment(home), GIT_EDITOR: "true" },
    stdio: ["ignore", "pipe", "inherit"],
    detached: true,
  });
  const stopServers = () => {
    try {
      process.kill(-(shell.pid as number));
    } catch {
      // The page left nothing running.
    }
  };
  shell.once("exit", stopServers);
  onTestFinished(() => void (shell.exitCode === null && stopServers()));
  let output = "";
  shell.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  const [code] = await once(shell, "close");
  return { code, output };
}
