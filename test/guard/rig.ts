import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { splunkStandIn } from "../../src/sandbox/splunk/index.ts";
import { type Profile, profileDocument } from "../../src/splunk/guard-profiles.ts";
import { BIN, ROOT, Scratch } from "../support/cli.ts";
import { type Era, openClient } from "../support/mcp.ts";
import { runCli } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

export const BACKEND = join(ROOT, "test", "guard", "backend.mjs");
const SERVE = ["guard", "serve", "--policy", "policy.yaml", "--backend", "backend.json"];

async function open(...args: Parameters<typeof openClient>) {
  const { client, callTool } = await openClient(...args);
  async function call(name: string, input: object = {}, options?: object) {
    const result = await callTool(name, input, options);
    return { ...result, text: result.content.map(({ text }) => text).join("\n") as string };
  }
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return {
    client,
    call,
    names,
    search: (query: string, options?: object) => call("run_oneshot_search", { query }, options),
  };
}

/** A stand-in Splunk, the small backend and a policy, in a folder of their own. */
export async function rig(profile: Profile = "strict", changes: object = {}, standIn = splunkStandIn()) {
  const scratch = new Scratch();
  const splunk = await startServer(standIn.handle);
  const env = {
    ...standIn.environment(splunk.url),
    SOARCTL_HOME: scratch.path("home"),
    GUARD_HOME: scratch.path("guard"),
    HOME: scratch.root,
  };
  const backend = { command: process.execPath, args: [BACKEND], env: { CALLS: scratch.path("calls.jsonl") } };
  const useBackend = (server: object) =>
    scratch.write("backend.json", JSON.stringify({ mcpServers: { splunk: server } }));
  useBackend(backend);
  scratch.write("policy.yaml", stringify({ ...profileDocument(profile), ...changes }));
  const linesOf = (name: string) =>
    existsSync(scratch.path(name))
      ? scratch
          .read(name)
          .trimEnd()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  const run = (args: string[], more?: object) => runCli(args, { cwd: scratch.root, env: { ...env, ...more } });

  return {
    scratch,
    splunk,
    env,
    backend,
    useBackend,
    run,
    /** Starts the guard with no client, so it stops at once. */
    start: (more?: object, flags: string[] = []) => run([...SERVE, ...flags], more),
    calls: () => linesOf("calls.jsonl"),
    audit: (name = "guard-audit.jsonl") => linesOf(name),
    connect({ more = {}, answer = undefined as any, args = [BIN, ...SERVE], era = "legacy" as Era } = {}) {
      const options = { command: process.execPath, args, cwd: scratch.root, env: { ...env, ...more } };
      return open(options, { era, answer });
    },
    async listen(more?: object) {
      const options = { cwd: scratch.root, env: { ...env, ...more } };
      const child = spawn(process.execPath, [BIN, ...SERVE, "--transport", "http", "--port", "0"], options);
      onTestFinished(() => void child.kill());
      const url = await new Promise<string>((resolve, reject) => {
        child.stderr.once("data", (text) => resolve(/http:\S+/.exec(text)?.[0] ?? Promise.reject(new Error(text))));
        child.once("exit", reject);
      });
      return (headers: Record<string, string>, era?: Era) => open({ url, headers }, { era });
    },
  };
}
