import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { BIN } from "../support/cli.ts";
import { startSandbox } from "../support/sandbox.ts";

export const EVERYTHING = ["--mode", "full", "--toolsets", "all"];

/** A real MCP client on the sandbox, with a person at it who approves whatever is asked. */
export async function startSession(args = EVERYTHING, env: object = {}, options?: Parameters<typeof startSandbox>[0]) {
  const sandbox = await startSandbox(options);
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
  const asked: string[] = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return { action: "accept", content: { decision: "approve" } };
  });
  const server = { command: process.execPath, args: [BIN, "mcp", ...args], cwd: sandbox.scratch.root };
  await client.connect(new StdioClientTransport({ ...server, env: { ...sandbox.env, ...env } }));
  onTestFinished(() => client.close());

  const called = new Set<string>();
  async function call(name: string, input: object = {}) {
    called.add(name);
    const { content, isError } = (await client.callTool({ name, arguments: { ...input } })) as any;
    return { first: content[0].text as string, text: content.map(({ text }) => text).join("\n") as string, isError };
  }
  async function answer(name: string, input: object, shouldFail: boolean) {
    const { first, isError } = await call(name, input);
    if (isError !== shouldFail) throw new Error(`${name} ${shouldFail ? "did not fail" : "failed"}: ${first}`);
    return first;
  }
  return {
    ...sandbox,
    client,
    asked,
    called,
    call,
    text: (name: string, input: object = {}) => answer(name, input, false),
    data: async (name: string, input: object = {}) =>
      JSON.parse(await answer(name, { ...input, as_json: true }, false)),
    error: (name: string, input: object = {}) => answer(name, input, true),
    soarTools: async () => (await client.listTools()).tools.filter(({ name }) => name.startsWith("soar_")),
  };
}
