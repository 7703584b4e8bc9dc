import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BIN } from "./cli.ts";

/** A real MCP client on the built server, closed when the test ends. */
export async function connect(cwd: string, args: string[] = [], env?: Record<string, string>) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      stderr: "ignore",
      command: process.execPath,
      args: [BIN, "mcp", ...args],
      cwd,
      env: { SOARCTL_HOME: join(cwd, ".soarctl"), ...env },
    }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input: object = {}) {
    const { content, isError } = (await client.callTool({ name, arguments: { ...input } })) as any;
    return { text: content.map(({ text }) => text).join("\n") as string, isError };
  }
  return { client, call };
}
