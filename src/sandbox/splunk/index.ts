// A stand-in for Splunk's management port: accounts, roles, the search parser, saved searches and an MCP server.
import { COMMANDS } from "../../languages/spl/commands.ts";
import { expandMacros, type Macro, macrosIn } from "../../languages/spl/macros.ts";
import { parseSpl } from "../../languages/spl/parse.ts";
import { spanOf } from "../../languages/spl/tokens.ts";
import type { SandboxRequest, SandboxResponse, StandIn } from "../server.ts";
import { answerMcp, mcpTokenOf } from "./mcp.ts";

export interface SplunkData {
  /** By REST token. Each has an MCP token too. */
  accounts: Record<string, { username: string; roles: string[] }>;
  roles: Record<string, { capabilities: string[]; imported_roles?: string[] }>;
  macros: Record<string, Macro>;
  savedSearches: Record<string, { search: string; "dispatch.earliest_time": string }>;
}

const TOKEN = "sandbox-splunk-token";

export const SPLUNK_DATA: SplunkData = {
  accounts: {
    [TOKEN]: { username: "assistant", roles: ["assistant"] },
    "sandbox-splunk-admin": { username: "admin", roles: ["admin"] },
  },
  roles: {
    user: { capabilities: ["search"] },
    assistant: { capabilities: [], imported_roles: ["user"] },
    admin: { capabilities: ["admin_all_objects", "edit_user"], imported_roles: ["user"] },
  },
  macros: {
    windows: { definition: "index=wineventlog" },
    payroll: { definition: "index=hr sourcetype=payroll" },
  },
  savedSearches: {
    "Failed logons": { search: "`windows` EventCode=4625 | stats count by user", "dispatch.earliest_time": "-24h" },
  },
};

export function splunkStandIn(data = SPLUNK_DATA): StandIn {
  return {
    name: "Splunk",
    handle: (request) => answer(data, request),
    environment(url) {
      const { protocol, hostname, port } = new URL(url);
      return {
        GUARD_SPLUNK_SCHEME: protocol.slice(0, -1),
        GUARD_SPLUNK_HOST: hostname,
        GUARD_SPLUNK_PORT: port,
        GUARD_SPLUNK_TOKEN: TOKEN,
        GUARD_SPLUNK_MCP_TOKEN: mcpTokenOf(TOKEN),
      };
    },
  };
}

const failure = (status: number, text: string) => ({ status, json: { messages: [{ type: "FATAL", text }] } });
const own = <Item>(table: Record<string, Item>, key: string) => (Object.hasOwn(table, key) ? table[key] : undefined);
const entry = (content: object | undefined) =>
  content ? { json: { entry: [{ content }] } } : failure(404, "Not found.");

function answer(data: SplunkData, request: SandboxRequest): SandboxResponse {
  const { method, path, headers, body } = request;
  // The MCP server takes only its own encrypted token, and REST does not take that one.
  const isMcp = path === "/services/mcp";
  const [, known] =
    Object.entries(data.accounts).find(
      ([token]) => headers.authorization === `Bearer ${isMcp ? mcpTokenOf(token) : token}`,
    ) ?? [];
  if (!known) return failure(401, "Unauthorized");
  const account = { ...known, capabilities: known.roles.flatMap((role) => data.roles[role]?.capabilities ?? []) };
  if (isMcp) return answerMcp(request, account);

  const form = method === "POST" ? new URLSearchParams(body.toString()) : request.query;
  if (form.get("output_mode") !== "json") return failure(400, "The stand-in answers only with output_mode=json.");
  const name = decodeURIComponent(path.slice(path.lastIndexOf("/") + 1));
  switch (`${method} ${path.replace(/(\/roles|\/searches)\/[^/]+$/, "$1/NAME")}`) {
    case "GET /services/authentication/current-context":
      return entry(account);
    case "GET /services/authorization/roles/NAME":
      return entry(own(data.roles, name));
    case "GET /servicesNS/-/-/saved/searches/NAME":
      return entry(own(data.savedSearches, name));
    case "POST /services/search/v2/parser":
      return parse(data, form.get("q") ?? "");
    default:
      return failure(404, `The stand-in does not know ${method} ${path}.`);
  }
}

function parse({ macros }: SplunkData, query: string): SandboxResponse {
  if (!/^(\||search\s)/i.test(query)) return failure(400, "A search must open with a command.");
  const text = expandMacros(query, (name) => own(macros, name));
  const search = parseSpl(text);
  if (search.error) return failure(400, search.error.message);
  const [macro] = macrosIn(search);
  if (macro) return failure(400, `There is no macro '${macro.text}'.`);
  const unknown = search.stages.find(({ command = "" }) => !COMMANDS.has(command));
  if (unknown) return failure(400, `Unknown search command '${unknown.command}'.`);
  const commands = search.stages.map(({ command, tokens }) => {
    const { start, end } = spanOf(tokens);
    return { command, rawargs: text.slice(start, end) };
  });
  return { json: { commands } };
}
