// The MCP server that the assistant sees.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import type { Caller } from "../gate/caller.ts";
import type { Arguments } from "../gate/validate.ts";
import { SCHEMA_VALIDATOR } from "../mcp/server.ts";
import type { RequestExtra } from "../mcp/surface.ts";
import { type Role, roleNameOf, searchRulesOf } from "../operations/guard/policy.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import type { Standard } from "./inspection.ts";
import { failureLines, withNotices } from "./output.ts";
import { type Parts, Relay } from "./relay.ts";
import { effectOf, obstacleToTool, verdictOn } from "./verdict.ts";

const LISTS = [
  ["resources", mcp.ListResourcesRequestSchema, mcp.ListResourcesResultSchema, { resources: [] }],
  [
    "resources",
    mcp.ListResourceTemplatesRequestSchema,
    mcp.ListResourceTemplatesResultSchema,
    { resourceTemplates: [] },
  ],
  ["prompts", mcp.ListPromptsRequestSchema, mcp.ListPromptsResultSchema, { prompts: [] }],
] as const;

export function createProxy(parts: Parts, caller: Caller, principal: string): Server {
  const { policy, splunk } = parts;
  const role = roleNameOf(policy, principal);
  const standard = { policy, role: policy.roles[role] as Role, splunk };
  const server = new Server(
    { name: "soarctl-guard", version: VERSION },
    {
      capabilities: { tools: { listChanged: caller.channel === "stdio" }, resources: {}, prompts: {} },
      instructions: instructionsFor(standard),
      jsonSchemaValidator: SCHEMA_VALIDATOR,
    },
  );
  const relay = new Relay(parts, server, caller, { principal, role });
  serveTools(server, relay, parts, standard);
  serveExtras(server, relay, parts);
  return server;
}

function instructionsFor({ policy, role }: Standard): string | undefined {
  if (policy.profile === "audit-only") return undefined;
  const { indexes, floor } = searchRulesOf(policy, role);
  const scope = indexes ? `one of the indexes ${indexes.join(", ")}` : "its index";
  return `A guard inspects every search. Each must only read, name ${scope}, and start at ${floor} or later.`;
}

function serveTools(server: Server, relay: Relay, parts: Parts, standard: Standard): void {
  const passageOf = (name: string, given: Arguments = {}, notes: string[] = []) => ({
    name,
    given,
    effect: effectOf(standard, name),
    schema: mcp.CallToolResultSchema,
    async judge(signal: AbortSignal) {
      const obstacle = obstacleToTool(standard, name);
      if (obstacle) throw new RefusedError(obstacle);
      const tool = (await parts.backend.tools()).get(name);
      if (!tool) throw new InputError(`The backend has no tool "${shorten(name, 80)}".`);
      const { forwarded, cappedAt, ...facts } = await verdictOn(standard, tool, given, signal);
      if (cappedAt) notes.push(`The guard added | head ${cappedAt}, so there may be more rows.`);
      return { ...facts, request: { method: "tools/call" as const, params: { name, arguments: forwarded } } };
    },
  });

  server.setRequestHandler(mcp.ListToolsRequestSchema, async () => {
    const all = await parts.backend.tools({ fresh: true }).catch(asProtocolError(parts));
    const tools = [...all.values()].filter(
      ({ name }) => !obstacleToTool(standard, name) && relay.allows(passageOf(name)),
    );
    // Masking and the notice may break an output schema, and the guard runs no tasks.
    return { tools: tools.map(({ outputSchema: _, execution: __, ...tool }) => tool) };
  });
  server.setRequestHandler(mcp.CallToolRequestSchema, async ({ params }, extra) => {
    const notes: string[] = [];
    try {
      const { result, notices } = await relay.pass(passageOf(params.name, params.arguments, notes), extra);
      return withNotices(result, [...notices, ...notes]);
    } catch (error) {
      return {
        content: failureLines(error, parts.policy.output).map((text) => ({ type: "text", text })),
        isError: true,
      };
    }
  });
}

function serveExtras(server: Server, relay: Relay, parts: Parts): void {
  const { backend, policy } = parts;
  for (const [kind, asked, answer, none] of LISTS) {
    const list = async (request: mcp.ClientRequest) =>
      policy.extras[kind] === "allow" && (await backend.offers(kind)) ? backend.request(request, answer) : none;
    server.setRequestHandler(asked, ({ method, params }) =>
      list({ method, params: { cursor: params?.cursor } }).catch(asProtocolError(parts)),
    );
  }

  function read<Schema extends z.ZodType>(
    kind: "resources" | "prompts",
    request: mcp.ClientRequest,
    schema: Schema,
    extra: RequestExtra,
  ) {
    const judge = async () => {
      if (policy.extras[kind] === "deny") throw new RefusedError(`The backend's ${kind} are not allowed.`);
      return { request };
    };
    return relay
      .pass({ name: request.method, effect: "read", given: { ...request.params }, schema, judge }, extra)
      .catch(asProtocolError(parts));
  }
  server.setRequestHandler(mcp.ReadResourceRequestSchema, async ({ method, params: { uri } }, extra) => {
    const { result, notices } = await read(
      "resources",
      { method, params: { uri } },
      mcp.ReadResourceResultSchema,
      extra,
    );
    return {
      ...result,
      contents: [...result.contents, ...notices.map((text) => ({ uri, mimeType: "text/plain", text }))],
    };
  });
  server.setRequestHandler(
    mcp.GetPromptRequestSchema,
    async ({ method, params: { name, arguments: values } }, extra) => {
      const request = { method, params: { name, arguments: values } };
      const { result, notices } = await read("prompts", request, mcp.GetPromptResultSchema, extra);
      const added = notices.map((text) => ({ role: "user", content: { type: "text", text } }));
      return { ...result, messages: [...result.messages, ...added] };
    },
  );
}

function asProtocolError({ governance, policy }: Parts) {
  return (error: unknown): never => {
    const code = error instanceof RefusedError ? mcp.ErrorCode.InvalidParams : mcp.ErrorCode.InternalError;
    throw new mcp.McpError(code, governance.redactor().text(failureLines(error, policy.output).join("\n")));
  };
}
