// The MCP server that the assistant sees.
import {
  type CallToolResult,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  type RequestOptions,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "../gate/caller.ts";
import type { Arguments } from "../gate/validate.ts";
import { Connection } from "../mcp/connection.ts";
import { InputRequiredError } from "../mcp/questions.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { roleIn, roleNameOf, searchRulesOf } from "../splunk/guard-policy.ts";
import type { Answer, Method, Params } from "./backend.ts";
import type { RolePolicy } from "./inspection.ts";
import { failureLines, lacksText, plainAnswer, withNotices, withText } from "./output.ts";
import { type BackendRequest, type GuardServices, Relay } from "./relay.ts";
import { checkToolCall, effectOf, whyToolIsDenied } from "./tool-access.ts";

export function createProxy(services: GuardServices, caller: Caller, principal: string, era: ProtocolEra): Server {
  const { policy, splunk, jobs } = services;
  const role = roleNameOf(policy, principal);
  const isOwnJob = (job: string) => jobs.wasStartedBy(caller.id, job);
  const rolePolicy = { policy, role: roleIn(policy, role), splunk, isOwnJob };
  const connection = new Connection("soarctl-guard", era, {
    capabilities: { tools: { listChanged: caller.channel === "stdio" }, resources: {}, prompts: {} },
    instructions: instructionsFor(rolePolicy),
  });
  const { server } = connection;
  const relay = new Relay(services, connection, caller, { principal, role });
  serveTools(server, relay, services, rolePolicy, caller);
  serveExtras(server, relay, services);
  return server;
}

function instructionsFor({ policy, role }: RolePolicy): string | undefined {
  if (policy.profile === "audit-only") return undefined;
  const { indexes, floor } = searchRulesOf(policy, role);
  const scope = indexes ? `one of the indexes ${indexes.join(", ")}` : "its index";
  return `A guard inspects every search. Each must only read, name ${scope}, and start at ${floor} or later.`;
}

/** What checking and sending a call found out, for its result. */
interface Learnt {
  cappedAt?: number;
  lacksText?: boolean;
}

function serveTools(
  server: Server,
  relay: Relay,
  services: GuardServices,
  rolePolicy: RolePolicy,
  caller: Caller,
): void {
  const requestFor = (name: string, given: Arguments = {}, learnt: Learnt = {}): BackendRequest<CallToolResult> => ({
    name,
    given,
    effect: effectOf(rolePolicy, name),
    async check(signal) {
      const refusal = whyToolIsDenied(rolePolicy, name);
      if (refusal) throw new RefusedError(refusal);
      const tool = (await services.backend.tools()).get(name);
      if (!tool) throw new InputError(`The backend has no tool "${shorten(name, 80)}".`);
      const { forwarded, cappedAt, startsJob, ...facts } = await checkToolCall(rolePolicy, tool, given, signal);
      const send = async (options: RequestOptions) => {
        const answer = plainAnswer(await services.backend.call(tool, forwarded, options));
        Object.assign(learnt, { cappedAt, lacksText: lacksText(answer) });
        if (startsJob) services.jobs.note(caller.id, given, answer);
        return answer;
      };
      return { ...facts, send };
    },
  });

  server.setRequestHandler("tools/list", async () => {
    const all = await services.backend.tools({ fresh: true }).catch(asProtocolError(services));
    const tools = [...all.values()].filter(
      ({ name }) => !whyToolIsDenied(rolePolicy, name) && relay.allows(requestFor(name)),
    );
    // Masking and the notice may break an output schema, and the guard runs no tasks.
    return { tools: tools.map(({ outputSchema: _, execution: __, ...tool }) => tool) };
  });
  server.setRequestHandler("tools/call", async ({ params }, request) => {
    const learnt: Learnt = {};
    try {
      const { result, notices } = await relay.forward(requestFor(params.name, params.arguments, learnt), request);
      if (learnt.cappedAt && !result.isError)
        notices.push(`The guard added | head ${learnt.cappedAt}. If that many rows came, there may be more.`);
      // The text is made from the rows after they have been masked.
      return withNotices(learnt.lacksText ? withText(result) : result, notices);
    } catch (error) {
      if (error instanceof InputRequiredError) return error.result;
      return {
        content: failureLines(error, services.policy.output).map((text) => ({ type: "text", text })),
        isError: true,
      };
    }
  });
}

type Extra = "resources" | "prompts";

/** Only an answer's own fields are passed on. The rest would let the backend speak as the guard, or have it cached for all. */
function serveExtras(server: Server, relay: Relay, services: GuardServices): void {
  const { backend, policy } = services;
  async function list<Name extends Method>(
    kind: Extra,
    method: Name,
    params: Params<Name>,
  ): Promise<Answer<Name> | undefined> {
    try {
      const isOffered = policy.extras[kind] === "allow" && (await backend.offers(kind));
      return isOffered ? await backend.request(method, params) : undefined;
    } catch (error) {
      return asProtocolError(services)(error);
    }
  }
  server.setRequestHandler("resources/list", async ({ method, params }) => {
    const page = await list("resources", method, { cursor: params?.cursor });
    return { resources: page?.resources ?? [], nextCursor: page?.nextCursor };
  });
  server.setRequestHandler("resources/templates/list", async ({ method, params }) => {
    const page = await list("resources", method, { cursor: params?.cursor });
    return { resourceTemplates: page?.resourceTemplates ?? [], nextCursor: page?.nextCursor };
  });
  server.setRequestHandler("prompts/list", async ({ method, params }) => {
    const page = await list("prompts", method, { cursor: params?.cursor });
    return { prompts: page?.prompts ?? [], nextCursor: page?.nextCursor };
  });

  function read<Name extends Method>(kind: Extra, method: Name, params: Params<Name>, request: ServerContext) {
    const check = async () => {
      if (policy.extras[kind] === "deny") throw new RefusedError(`The backend's ${kind} are not allowed.`);
      return { send: (options: RequestOptions) => backend.request(method, params, options) };
    };
    return relay
      .forward<Answer<Name>>({ name: method, effect: "read", given: { ...params }, check }, request)
      .catch(asProtocolError(services));
  }
  server.setRequestHandler("resources/read", async ({ method, params: { uri } }, request) => {
    const { result, notices } = await read("resources", method, { uri }, request);
    return { contents: [...result.contents, ...notices.map((text) => ({ uri, mimeType: "text/plain", text }))] };
  });
  server.setRequestHandler("prompts/get", async ({ method, params: { name, arguments: values } }, request) => {
    const { result, notices } = await read("prompts", method, { name, arguments: values }, request);
    const added = notices.map((text) => ({ role: "user" as const, content: { type: "text" as const, text } }));
    return { description: result.description, messages: [...result.messages, ...added] };
  });
}

function asProtocolError({ governance, policy }: GuardServices) {
  return (error: unknown): never => {
    const code = error instanceof RefusedError ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
    throw new ProtocolError(code, governance.redactor().text(failureLines(error, policy.output).join("\n")));
  };
}
