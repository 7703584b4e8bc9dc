import { spawn } from "node:child_process";
import { once } from "node:events";
import { BIN } from "./cli.ts";
import { auditRecords, startHttp } from "./gate.ts";
import { startSandbox } from "./sandbox.ts";

export const ISOLATE = { playbook_ref: "Host_Isolation", container_id: 2 };
export const NOTE = { container_id: 1, title: "Verdict", content: "Harmless." };

export const approvalIn = (text: string) => /approval approve (\S+)`/.exec(text)?.[1] as string;

/** The stand-in SOAR, with what a team needs around it: tokens, HTTP servers and a terminal. */
export async function startTeam(options?: Parameters<typeof startSandbox>[0]) {
  const sandbox = await startSandbox(options);
  return {
    ...sandbox,
    audit: () => auditRecords(sandbox.home.root),
    runs: () => sandbox.writes().filter((line) => line === "POST /rest/playbook_run").length,
    async token(name: string, ...flags: string[]): Promise<string> {
      const holder = flags.includes("--principal") || flags.includes("--user") ? [] : ["--user", name];
      return (await sandbox.json(["token", "create", name, ...holder, ...flags])).result.token;
    },
    http: (args = ["--mode", "full"], env: object = {}) =>
      startHttp(sandbox.scratch.root, args, { ...sandbox.env, ...env }),
    /** Runs the CLI on a real terminal, and answers its question. */
    async atTerminal(args: string[], answer: string, env: object = {}) {
      const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
      const child = spawn("python3", ["-c", onTerminal, process.execPath, BIN, ...args], {
        cwd: sandbox.scratch.root,
        env: { ...process.env, ...sandbox.env, ...env },
      });
      let screen = "";
      child.stdout.on("data", (chunk) => {
        screen += chunk;
        if (String(chunk).includes("[y/N]")) child.stdin.write(`${answer}\n`);
      });
      const [code] = await once(child, "close");
      return { code, screen };
    },
  };
}
