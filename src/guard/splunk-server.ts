// Splunk's own MCP server. It takes only an encrypted token made for it, which the REST API does not take.
import * as z from "zod";
import type { Variables } from "../platform/config-files.ts";
import { OutsideError } from "../platform/errors.ts";
import { isObject } from "../platform/json.ts";
import type { Account } from "../splunk/account.ts";
import { authorizationIn, connectionIn, settingIn } from "../splunk/client.ts";
import { USER_INFO_TOOL } from "../splunk/mcp-tools.ts";
import type { Backend } from "./backend.ts";
import type { BackendServer } from "./backend-file.ts";
import { parsedTexts } from "./output.ts";

export const TWO_TOKENS =
  "Splunk's MCP server takes only its own encrypted token, in GUARD_SPLUNK_MCP_TOKEN. " +
  "The REST API needs an ordinary one, in GUARD_SPLUNK_TOKEN.";

const TIMEOUT_MS = 60_000;

/** By its address, which a command that bridges to it, such as mcp-remote, has among its arguments. */
export function isSplunkServer({ url, args = [] }: BackendServer, variables: Variables): boolean {
  if ([url ?? "", ...args].some((text) => /^https?:.*\/services\/mcp\/?$/.test(text))) return true;
  const rest = connectionIn(variables)?.url;
  return url !== undefined && rest !== undefined && new URL(url).origin === new URL(rest).origin;
}

/** The backend file sends it no token, or the one for REST. */
export function lacksMcpToken(server: BackendServer, variables: Variables): boolean {
  const sent = new Headers(server.headers).get("authorization");
  return (
    server.url !== undefined && isSplunkServer(server, variables) && (!sent || sent === authorizationIn(variables))
  );
}

export function withMcpToken(server: BackendServer, variables: Variables): BackendServer {
  const token = settingIn(variables)("MCP_TOKEN");
  if (!token || !lacksMcpToken(server, variables)) return server;
  const others = Object.entries(server.headers ?? {}).filter(([name]) => name.toLowerCase() !== "authorization");
  return { ...server, headers: { ...Object.fromEntries(others), Authorization: `Bearer ${token}` } };
}

/** A search gives a field with one value as text, and one with several as a list. */
const names = z.union([z.array(z.string()), z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean))]);
const described = z
  .object({
    username: z.string().optional(),
    name: z.string().default("of the backend"),
    roles: names.refine((roles) => roles.length > 0),
    capabilities: names.default([]),
    permissions: names.default([]),
  })
  .transform(({ name, username = name, roles, capabilities, permissions }) => ({
    username,
    roles,
    capabilities: [...capabilities, ...permissions],
  }));

/** The account that the backend works under, in its own words. Their layout is not documented, so roles are sought at any depth. */
export async function accountsBehind(backend: Backend): Promise<Account[]> {
  const tool = (await backend.tools()).get(USER_INFO_TOOL);
  if (!tool) throw new OutsideError(`The backend has no tool ${USER_INFO_TOOL}. Switch it on in Splunk's MCP app.`);
  const answer = await backend.call(tool, {}, { timeout: TIMEOUT_MS });
  const { data } = z
    .array(described)
    .min(1)
    .safeParse(withRoles([answer.structuredContent, ...parsedTexts(answer)]));
  if (data && !answer.isError) return data;
  throw new OutsideError(`The answer of ${USER_INFO_TOOL} names no roles in a form that the guard knows.`);
}

function withRoles(value: unknown): unknown[] {
  if (isObject(value) && "roles" in value) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(withRoles) : [];
}
