// The MCP server that the assistant sees.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import type { Caller } from "../gate/caller.ts";
import type { Arguments } from "../gate/validate.ts";
import type { RequestExtra } from "../mcp/frontend.ts";
import { SCHEMA_VALIDATOR } from "../mcp/server.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import { roleIn, roleNameOf, searchRulesOf } from "../splunk/guard-policy.ts";
import type { RolePolicy } from "./inspection.ts";
import { failureLines, withNotices } from "./output.ts";
import { type GuardServices, Relay } from "./relay.ts";
import { checkToolCall, effectOf, whyToolIsDenied } from "./tool-access.ts";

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

export function createProxy(services: GuardServices, caller: Caller, principal: string): Server {
  const { policy, splunk, jobs } = services;
  const role = roleNameOf(policy, principal);
  const isOwnJob = (job: string) => jobs.wasStartedBy(caller.id, job);
  const rolePolicy = { policy, role: roleIn(policy, role), splunk, isOwnJob };
  const server = new Server(
    { name: "soarctl-guard", version: VERSION },
    {
      capabilities: { tools: { listChanged: caller.channel === "stdio" }, resources: {}, prompts: {} },
      instructions: instructionsFor(rolePolicy),
      jsonSchemaValidator: SCHEMA_VALIDATOR,
    },
  );
  const relay = new Relay(services, server, caller, { principal, role });
  serveTools(server, relay, services, rolePolicy);
  serveExtras(server, relay, services);
  return server;
}

function instructionsFor({ policy, role }: RolePolicy): string | undefined {
  if (policy.profile === "audit-only") return undefined;
  const { indexes, floor } = searchRulesOf(policy, role);
  const scope = indexes ? `one of the indexes ${indexes.join(", ")}` : "its index";
  return `A guard inspects every search. Each must only read, name ${scope}, and start at ${floor} or later.`;
}

function serveTools(server: Server, relay: Relay, services: GuardServices, rolePolicy: RolePolicy): void {
  const requestFor = (name: string, given: Arguments = {}, notes: string[] = []) => ({
    name,
    given,
    effect: effectOf(rolePolicy, name),
    schema: mcp.CallToolResultSchema,
    async check(signal: AbortSignal) {
      const refusal = whyToolIsDenied(rolePolicy, name);
      if (refusal) throw new RefusedError(refusal);
      const tool = (await services.backend.tools()).get(name);
      if (!tool) throw new InputError(`The backend has no tool "${shorten(name, 80)}".`);
      const { forwarded, cappedAt, ...facts } = await checkToolCall(rolePolicy, tool, given, signal);
      if (cappedAt) notes.push(`The guard added | head ${cappedAt}, so there may be more rows.`);
      return { ...facts, request: { method: "tools/call" as const, params: { name, arguments: forwarded } } };
    },
  });

  server.setRequestHandler(mcp.ListToolsRequestSchema, async () => {
    const all = await services.backend.tools({ fresh: true }).catch(asProtocolError(services));
    const tools = [...all.values()].filter(
      ({ name }) => !whyToolIsDenied(rolePolicy, name) && relay.allows(requestFor(name)),
    );
    // Masking and the notice may break an output schema, and the guard runs no tasks.
    return { tools: tools.map(({ outputSchema: _, execution: __, ...tool }) => tool) };
  });
  server.setRequestHandler(mcp.CallToolRequestSchema, async ({ params }, extra) => {
    const notes: string[] = [];
    try {
      const { result, notices } = await relay.forward(requestFor(params.name, params.arguments, notes), extra);
      return withNotices(result, [...notices, ...notes]);
    } catch (error) {
      return {
        content: failureLines(error, services.policy.output).map((text) => ({ type: "text", text })),
        isError: true,
      };
    }
  });
}

function serveExtras(server: Server, relay: Relay, services: GuardServices): void {
  const { backend, policy } = services;
  for (const [kind, asked, answer, none] of LISTS) {
    const list = async (request: mcp.ClientRequest) =>
      policy.extras[kind] === "allow" && (await backend.offers(kind)) ? backend.request(request, answer) : none;
    server.setRequestHandler(asked, ({ method, params }) =>
      list({ method, params: { cursor: params?.cursor } }).catch(asProtocolError(services)),
    );
  }

  function read<Schema extends z.ZodType>(
    kind: "resources" | "prompts",
    request: mcp.ClientRequest,
    schema: Schema,
    extra: RequestExtra,
  ) {
    const check = async () => {
      if (policy.extras[kind] === "deny") throw new RefusedError(`The backend's ${kind} are not allowed.`);
      return { request };
    };
    return relay
      .forward({ name: request.method, effect: "read", given: { ...request.params }, schema, check }, extra)
      .catch(asProtocolError(services));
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

function asProtocolError({ governance, policy }: GuardServices) {
  return (error: unknown): never => {
    const code = error instanceof RefusedError ? mcp.ErrorCode.InvalidParams : mcp.ErrorCode.InternalError;
    throw new mcp.McpError(code, governance.redactor().text(failureLines(error, policy.output).join("\n")));
  };
}
