// The MCP server that the assistant sees. Each request to the backend becomes an operation, and so passes the gate.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Caller } from "../gate/caller.ts";
import type { Facts } from "../gate/facts.ts";
import { Gate } from "../gate/gate.ts";
import type { Governance } from "../gate/governance.ts";
import type { Effect, Operation } from "../gate/operation.ts";
import type { Arguments } from "../gate/validate.ts";
import { SCHEMA_VALIDATOR } from "../mcp/server.ts";
import { type RequestExtra, surfaceOf } from "../mcp/surface.ts";
import { type GuardPolicy, type Role, roleNameOf, searchRulesOf } from "../operations/guard/policy.ts";
import { ExitCode, InputError, RefusedError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { VERSION } from "../platform/version.ts";
import { Workspace } from "../platform/workspace.ts";
import type { SplunkClient } from "../splunk/client.ts";
import type { Backend } from "./backend.ts";
import type { Cancellations } from "./cancellations.ts";
import type { Standard } from "./inspection.ts";
import { Binaries, failureLines, noticesFor, withNotices } from "./output.ts";
import { effectOf, obstacleToTool, verdictOn } from "./verdict.ts";

export interface Parts {
  policy: GuardPolicy;
  governance: Governance;
  backend: Backend;
  splunk?: SplunkClient;
  /** Over HTTP only. */
  cancellations?: Cancellations;
}

/** One request's way to the backend. `judge` refuses it by throwing. */
interface Passage<Schema> {
  name: string;
  effect: Effect;
  given: Arguments;
  schema: Schema;
  judge(signal: AbortSignal): Promise<Facts & { request: mcp.ClientRequest }>;
}

const ANY_ARGUMENTS = z.looseObject({});
const NO_FILES = Workspace.confinedTo(".", { writable: false });

const EXTRAS = [
  ["resources", mcp.ListResourcesRequestSchema, mcp.ListResourcesResultSchema, { resources: [] }],
  [
    "resources",
    mcp.ListResourceTemplatesRequestSchema,
    mcp.ListResourceTemplatesResultSchema,
    { resourceTemplates: [] },
  ],
  ["prompts", mcp.ListPromptsRequestSchema, mcp.ListPromptsResultSchema, { prompts: [] }],
] as const;

export class GuardProxy {
  readonly server: Server;
  private readonly gate: Gate;
  private readonly roleName: string;
  private readonly standard: Standard;

  constructor(
    private readonly parts: Parts,
    caller: Caller,
    private readonly principal: string,
  ) {
    const { policy, governance, backend, splunk } = parts;
    this.roleName = roleNameOf(policy, principal);
    this.standard = { policy, role: policy.roles[this.roleName] as Role, splunk };
    this.gate = new Gate({ mode: "full", files: "none" }, caller, () => governance);
    const server = new Server(
      { name: "soarctl-guard", version: VERSION },
      {
        capabilities: { tools: { listChanged: caller.channel === "stdio" }, resources: {}, prompts: {} },
        instructions: this.instructions(),
        jsonSchemaValidator: SCHEMA_VALIDATOR,
      },
    );
    this.server = server;
    parts.cancellations?.listen(server, caller);
    server.setRequestHandler(mcp.ListToolsRequestSchema, () => this.listTools().catch(this.asProtocolError));
    server.setRequestHandler(mcp.CallToolRequestSchema, ({ params }, extra) => this.callTool(params, extra));
    server.setRequestHandler(mcp.ReadResourceRequestSchema, (request, extra) => this.readResource(request, extra));
    server.setRequestHandler(mcp.GetPromptRequestSchema, (request, extra) => this.getPrompt(request, extra));
    for (const [kind, asked, answer, none] of EXTRAS) {
      const list = async ({ method, params }: { method: string; params?: { cursor?: string } }) => {
        if (policy.extras[kind] === "deny" || !(await backend.offers(kind))) return none;
        return backend.request({ method, params: { cursor: params?.cursor } } as mcp.ClientRequest, answer);
      };
      server.setRequestHandler(asked, (request) => list(request).catch(this.asProtocolError));
    }
  }

  private instructions(): string | undefined {
    const { policy, role } = this.standard;
    if (policy.profile === "audit-only") return undefined;
    const { indexes, floor } = searchRulesOf(policy, role);
    const scope = indexes ? `one of the indexes ${indexes.join(", ")}` : "its index";
    return `A guard inspects every search. Each must only read, name ${scope}, and start at ${floor} or later.`;
  }

  private async listTools(): Promise<mcp.ListToolsResult> {
    const tools = [...(await this.parts.backend.tools({ fresh: true })).values()].filter(
      ({ name }) =>
        !obstacleToTool(this.standard, name) && !this.gate.refusalOf(this.outline(name, effectOf(this.standard, name))),
    );
    // Masking and the notice may break an output schema, and the guard runs no tasks.
    return { tools: tools.map(({ outputSchema: _, execution: __, ...tool }) => tool) };
  }

  private async callTool({ name, arguments: given = {} }: mcp.CallToolRequest["params"], extra: RequestExtra) {
    const notes: string[] = [];
    const judge = async (signal: AbortSignal) => {
      const obstacle = obstacleToTool(this.standard, name);
      if (obstacle) throw new RefusedError(obstacle);
      const tool = (await this.parts.backend.tools()).get(name);
      if (!tool) throw new InputError(`The backend has no tool "${shorten(name, 80)}".`);
      const { forwarded, cappedAt, ...facts } = await verdictOn(this.standard, tool, given, signal);
      if (cappedAt) notes.push(`The guard added | head ${cappedAt}, so there may be more rows.`);
      return { ...facts, request: { method: "tools/call" as const, params: { name, arguments: forwarded } } };
    };
    try {
      const passage = { name, effect: effectOf(this.standard, name), given, schema: mcp.CallToolResultSchema, judge };
      const { result, notices } = await this.pass(passage, extra);
      return withNotices(result, [...notices, ...notes]);
    } catch (error) {
      const lines = failureLines(error, this.parts.policy.output);
      return { content: lines.map((text) => ({ type: "text" as const, text })), isError: true };
    }
  }

  private async readResource({ method, params: { uri } }: mcp.ReadResourceRequest, extra: RequestExtra) {
    const passage = this.extraPassage("resources", { method, params: { uri } }, mcp.ReadResourceResultSchema);
    const { result, notices } = await this.pass(passage, extra).catch(this.asProtocolError);
    return {
      ...result,
      contents: [...result.contents, ...notices.map((text) => ({ uri, mimeType: "text/plain", text }))],
    };
  }

  private async getPrompt({ method, params: { name, arguments: values } }: mcp.GetPromptRequest, extra: RequestExtra) {
    const passage = this.extraPassage(
      "prompts",
      { method, params: { name, arguments: values } },
      mcp.GetPromptResultSchema,
    );
    const { result, notices } = await this.pass(passage, extra).catch(this.asProtocolError);
    const added = notices.map((text) => ({ role: "user" as const, content: { type: "text" as const, text } }));
    return { ...result, messages: [...result.messages, ...added] };
  }

  private extraPassage<Schema>(
    kind: "resources" | "prompts",
    request: mcp.ClientRequest,
    schema: Schema,
  ): Passage<Schema> {
    const judge = async () => {
      if (this.parts.policy.extras[kind] === "deny") throw new RefusedError(`The backend's ${kind} are not allowed.`);
      return { request };
    };
    return { name: request.method, effect: "read", given: { ...request.params }, schema, judge };
  }

  private async pass<Schema extends z.ZodType>(
    { name, effect, given, schema, judge }: Passage<Schema>,
    extra: RequestExtra,
  ) {
    const { backend, policy, cancellations } = this.parts;
    const binaries = new Binaries();
    const operation: Operation<z.ZodObject, unknown, Awaited<ReturnType<typeof judge>>> = {
      ...this.outline(name, effect),
      resolve: async (_, { signal }) => {
        const facts = await judge(signal);
        return { ...facts, audit: { principal: this.principal, role: this.roleName, ...facts.audit } };
      },
      async run(_, { signal, progress }, { request }) {
        const onprogress =
          extra._meta?.progressToken === undefined
            ? undefined
            : (step: mcp.Progress) => progress(step.progress, step.total, step.message);
        return binaries.takeFrom(await backend.request(request, schema, { signal, onprogress }));
      },
    };
    const call = (signal: AbortSignal) =>
      this.gate.call(operation as Operation, given, { ...surfaceOf(this.server, extra, NO_FILES), signal });
    const { result, injections } = await (cancellations?.during(this.gate.caller, extra, call) ?? call(extra.signal));
    return { result: binaries.returnTo(result as z.output<Schema>), notices: noticesFor(policy.output, injections) };
  }

  /** What the gate knows of a request before it is judged. */
  private outline(name: string, effect: Effect): Operation {
    const { detect_injection, redact_secrets } = this.parts.policy.output;
    return {
      name: shorten(name, 200),
      description: "A request to the Splunk backend.",
      toolset: "guard",
      effect,
      input: ANY_ARGUMENTS,
      untrusted: detect_injection || undefined,
      verbatim: !redact_secrets || undefined,
      run: () => Promise.reject(new RefusedError("It has not been judged.")),
      text: () => "",
      exitCode: (result) => ((result as mcp.CallToolResult).isError ? ExitCode.outside : ExitCode.ok),
    };
  }

  private readonly asProtocolError = (error: unknown): never => {
    const text = this.parts.governance.redactor().text(failureLines(error, this.parts.policy.output).join("\n"));
    throw new mcp.McpError(
      error instanceof RefusedError ? mcp.ErrorCode.InvalidParams : mcp.ErrorCode.InternalError,
      text,
    );
  };
}
