// One echo tool, behind the gate or on the bare SDK, for bench/gate.ts: echo-server gate|bare [http]
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
  createMcpHandler,
  isLegacyRequest,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio as serveBareStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { setV8Flags } from "../src/cli/v8-flags.ts";
import { stdioCaller } from "../src/gate/caller.ts";
import { Governance } from "../src/gate/governance.ts";
import { defineOperation } from "../src/gate/operation.ts";
import { gateSettings } from "../src/gate/settings.ts";
import { tokenAuthenticator } from "../src/mcp/authenticator.ts";
import { serveHttp } from "../src/mcp/http.ts";
import { Service } from "../src/mcp/server.ts";
import { serveStdio } from "../src/mcp/stdio.ts";
import { Workspace } from "../src/platform/workspace.ts";

const [kind, transport] = process.argv.slice(2);
const input = z.object({ text: z.string() });

/** It counts as a read of untrusted data from outside, so it is redacted, searched for injections and audited. */
async function serveGated(): Promise<void> {
  setV8Flags("mcp", []);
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
  if (!transport) return void serveStdio((era) => service.createServer(stdioCaller(), era));
  const { url } = await serveHttp({
    host: "127.0.0.1",
    port: 0,
    governance,
    authenticate: tokenAuthenticator(governance),
    createServer: (caller, era) => service.createServer(caller, era),
  });
  console.error(url);
}

function bareServer(): McpServer {
  const server = new McpServer({ name: "bare", version: "1" });
  server.registerTool("echo", { inputSchema: input }, ({ text }) => ({ content: [{ type: "text", text }] }));
  return server;
}

/** It answers the old era in JSON as ours does, which is faster than the SDK's own stream. */
async function answerLegacy(request: Request, parsedBody: unknown): Promise<Response> {
  const stateless = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await bareServer().connect(stateless);
  return stateless.handleRequest(request, { parsedBody }).finally(() => stateless.close());
}

function serveBare(): void {
  if (!transport) return void serveBareStdio(bareServer);
  const modern = createMcpHandler(bareServer);
  const listener = createServer(async (incoming, response) => {
    if (incoming.method !== "POST") return void response.writeHead(405).end();
    const parsedBody = await json(incoming);
    const request = new Request("http://localhost/mcp", {
      method: "POST",
      headers: incoming.headers as Record<string, string>,
    });
    const answer = await ((await isLegacyRequest(request, parsedBody))
      ? answerLegacy(request, parsedBody)
      : modern.fetch(request, { parsedBody }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  listener.listen(0, "127.0.0.1", () =>
    console.error(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`),
  );
}

void (kind === "gate" ? serveGated() : serveBare());
