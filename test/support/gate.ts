import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { BIN } from "./cli.ts";
import { type Era, openClient } from "./mcp.ts";

type Env = Record<string, string | undefined>;

/** `text` is all of a result, and `data` its first block alone. */
function callerOf({ client, callTool }: Awaited<ReturnType<typeof openClient>>) {
  return {
    client,
    callTool,
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name: string, input: object = {}) {
      const { content, isError } = await callTool(name, input);
      return { text: content.map(({ text }) => text).join("\n") as string, data: content[0].text as string, isError };
    },
  };
}

/** A stdio client whose person answers each held call. `asked` collects what they were shown. */
export async function attended(
  cwd: string,
  args: string[],
  env: Env,
  answer: (message: string) => string | Promise<string> = () => "approve",
  era?: Era,
) {
  const asked: string[] = [];
  const noting = (message: string) => {
    asked.push(message);
    return answer(message);
  };
  const target = { command: process.execPath, args: [BIN, "mcp", ...args], cwd, env };
  return { ...callerOf(await openClient(target, { era, answer: noting })), asked };
}

/** The built HTTP server on a free loopback port, killed when the test ends. */
export async function startHttp(cwd: string, args: string[], env: Env, launcher: string[] = []) {
  const [program, ...words] = [
    ...launcher,
    process.execPath,
    BIN,
    "mcp",
    "--transport",
    "streamable-http",
    "--port",
    "0",
    ...args,
  ];
  const child = spawn(program, words, { cwd, env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      const found = /Serving MCP at (\S+)\n/.exec(log);
      if (found) resolve(found[1]);
    });
    child.once("close", () => reject(new Error(log)));
  });
  const headersOf = (auth: string | object) =>
    typeof auth === "string" ? { authorization: `Bearer ${auth}` } : { ...auth };
  return {
    url,
    child,
    exited,
    log: () => log,
    /** `auth` is a token, or the headers to send. */
    connect: async (auth: string | object, era?: Era) =>
      callerOf(await openClient({ url, headers: headersOf(auth) }, { era })),
    /** One bare JSON-RPC request. */
    async post(auth: string | object, method = "tools/list", params: object = {}) {
      const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json", accept: "application/json", ...headersOf(auth) },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      });
      return { status: response.status, headers: response.headers, body: (await response.json()) as any };
    },
  };
}

export function auditRecords(home: string): any[] {
  return readFileSync(join(home, "audit.jsonl"), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
