import { join } from "node:path";
import * as current from "@modelcontextprotocol/client";
import { StdioClientTransport as CurrentStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { BIN } from "./cli.ts";

/** The old era is spoken by version 1 of the SDK's client, and the new one by version 2, pinned to 2026-07-28. */
export const ERAS = ["legacy", "modern"] as const;
export type Era = (typeof ERAS)[number];

type Target =
  { url: string; headers: Record<string, string> } | { command: string; args: string[]; cwd: string; env: any };

export interface ClientOptions {
  era?: Era;
  /** The person at the client: approve, reject, decline or cancel. Without one the client cannot ask. */
  answer?(message: string): string | Promise<string>;
}

/** A real MCP client, closed when the test ends. */
export async function openClient(target: Target, { era = "legacy", answer }: ClientOptions = {}) {
  const isModern = era === "modern";
  const [info, capabilities] = [{ name: "test", version: "1" }, answer ? { elicitation: {} } : {}];
  const client: any = isModern
    ? new current.Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new Client(info, { capabilities });
  if (answer)
    client.setRequestHandler(isModern ? "elicitation/create" : ElicitRequestSchema, async ({ params }) => {
      const decision = await answer(params.message);
      return decision === "cancel" || decision === "decline"
        ? { action: decision }
        : { action: "accept", content: { decision } };
    });
  const Http = isModern ? current.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
  const Stdio = isModern ? CurrentStdio : StdioClientTransport;
  await client.connect(
    "url" in target
      ? new Http(new URL(target.url), { requestInit: { headers: target.headers } })
      : new Stdio({ ...target, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  const callTool = (name: string, input: object = {}, options?: object): Promise<any> =>
    client.callTool({ name, arguments: { ...input } }, ...(isModern ? [options] : [undefined, options]));
  return { client: client as Client, callTool };
}

/** A real MCP client on the built server. */
export async function connect(cwd: string, args: string[] = [], env?: Record<string, string>) {
  const { client, callTool } = await openClient({
    command: process.execPath,
    args: [BIN, "mcp", ...args],
    cwd,
    env: { SOARCTL_HOME: join(cwd, ".soarctl"), ...env },
  });
  async function call(name: string, input: object = {}) {
    const { content, isError } = await callTool(name, input);
    return { text: content.map(({ text }) => text).join("\n") as string, isError };
  }
  return { client, call };
}
