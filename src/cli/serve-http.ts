import type { Governance } from "../gate/governance.ts";
import { sha256 } from "../gate/store.ts";
import { tokenIn } from "../gate/tokens.ts";
import { type Authenticator, HttpRefusal, tokenAuthenticator } from "../mcp/authenticator.ts";
import { serveHttp } from "../mcp/http.ts";
import type { Service } from "../mcp/server.ts";
import { InputError } from "../platform/errors.ts";
import { checkCallerHeaders } from "../sentinelone/caller.ts";
import { SENTINELONE } from "../sentinelone/settings.ts";
import { SOAR_SETTINGS } from "../soar/settings.ts";
import { remark } from "./output.ts";

export interface HttpFlags {
  host?: string;
  port?: number;
  tlsCert?: string;
  tlsKey?: string;
  auth?: "token" | "caller";
}

const DEFAULT_PORT = 8080;

export async function serveOverHttp(options: HttpFlags, governance: Governance, service: Service): Promise<void> {
  const { MCP_HTTP_HOST, MCP_HTTP_PORT, LOG_LEVEL } = process.env;
  const { tlsCert: cert, tlsKey: key, auth } = options;
  const authenticate = auth === "caller" ? callerAuthenticator(governance) : tokenAuthenticator(governance);
  const hasNoTokens = auth !== "caller" && governance.tokens.list().length === 0;
  const { url } = await serveHttp({
    host: options.host ?? (MCP_HTTP_HOST || "127.0.0.1"),
    port: options.port ?? Number(MCP_HTTP_PORT || DEFAULT_PORT),
    tls: cert && key ? { cert, key } : undefined,
    governance,
    authenticate,
    createServer: (caller, era) => service.createServer(caller, era),
  });
  if (/^(warn|error|critical)/i.test(LOG_LEVEL ?? "")) return;
  remark(`Serving MCP at ${url}`);
  if (hasNoTokens) remark("There are no tokens, so every request gets 401. Make one with `soarctl token create`.");
}

/** Each caller brings a SOAR token, a SentinelOne console, or both. The outside system is what checks them. */
function callerAuthenticator({ config }: Governance): Authenticator {
  const soar = config.read(SOAR_SETTINGS);
  config.read(SENTINELONE);
  if (config.secrets.size > 0 || soar.client_key)
    throw new InputError(
      "--auth caller lets in anyone who names a credential, so the server must hold none of its own. Remove those of SOAR, SentinelOne and VirusTotal, or use tokens.",
    );
  return (headers) => {
    const credential = soar.url && tokenIn(headers);
    if (credential)
      return { caller: { channel: "http", id: `caller ${sha256(credential).slice(0, 12)}`, credential, headers } };
    const authenticated = checkCallerHeaders(headers, config);
    if ("name" in authenticated) return { caller: { channel: "http", id: authenticated.name, headers } };
    if (soar.url && authenticated.refusal.status === 401)
      throw new HttpRefusal(401, "Send your SOAR token as ph-auth-token, or as Authorization: Bearer.");
    throw new HttpRefusal(
      authenticated.refusal.status,
      "The SentinelOne headers are missing or invalid.",
      authenticated.refusal.body,
    );
  };
}
