// One echo tool, behind the gate or on the bare SDK, for bench/gate.ts: echo-server gate|bare [http]
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as z from "zod";
import { stdioCaller } from "../src/gate/caller.ts";
import { Governance } from "../src/gate/governance.ts";
import { defineOperation } from "../src/gate/operation.ts";
import { gateSettings } from "../src/gate/settings.ts";
import { tokenAuthenticator } from "../src/mcp/authenticator.ts";
import { serveHttp } from "../src/mcp/http.ts";
import { SCHEMA_VALIDATOR, Service } from "../src/mcp/server.ts";
import { serveStdio } from "../src/mcp/stdio.ts";
import { Workspace } from "../src/platform/workspace.ts";

const [kind, transport] = process.argv.slice(2);
const input = z.object({ text: z.string() });

/** It counts as a read of untrusted data from outside, so it is redacted, searched for injections and audited. */
async function serveGated(): Promise<void> {
  const echo = defineOperation({
    name: "echo",
    description: "Echo.",
    toolset: "bench",
    effect: "read",
    untrusted: true,
    input,
    run: async ({ text }) => ({ text }),
    text: ({ text }) => text,
  });
  const governance = new Governance({ settings: gateSettings({}), warn: console.error });
  const service = new Service({
    operations: [echo],
    permissions: { mode: "readonly", files: "none" },
    governance,
    workspace: Workspace.unconfined("."),
  });
  if (!transport) return serveStdio(service.createServer(stdioCaller()));
  const { url } = await serveHttp({
    host: "127.0.0.1",
    port: 0,
    governance,
    authenticate: tokenAuthenticator(governance),
    createServer: (caller) => service.createServer(caller),
  });
  console.error(url);
}

/** It shares a validator as ours does, which makes it faster than the SDK's own stateless example. */
function bareServer(): McpServer {
  const server = new McpServer({ name: "bare", version: "1" }, { jsonSchemaValidator: SCHEMA_VALIDATOR });
  server.registerTool("echo", { inputSchema: input }, ({ text }) => ({ content: [{ type: "text", text }] }));
  return server;
}

async function serveBare(): Promise<void> {
  if (!transport) return serveStdio(bareServer().server);
  const listener = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const [server, stateless] = [bareServer(), new StreamableHTTPServerTransport({ enableJsonResponse: true })];
    response.once("close", () => void server.close());
    await server.connect(stateless);
    await stateless.handleRequest(request, response);
  });
  listener.listen(0, "127.0.0.1", () =>
    console.error(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`),
  );
}

void (kind === "gate" ? serveGated() : serveBare());
