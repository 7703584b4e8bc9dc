import { finished } from "node:stream/promises";
import type { HttpOptions } from "../mcp/http.ts";
import { serveStdio } from "../mcp/stdio.ts";
import type { Variables } from "../platform/config-files.ts";
import { connectionIn, SplunkClient } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import { authenticatorFor, httpPrincipal, stdioPrincipal } from "./authentication.ts";
import { Backend } from "./backend.ts";
import { readBackend } from "./backend-file.ts";
import { readCredentials } from "./credentials.ts";
import { governanceFor } from "./governance.ts";
import { Jobs } from "./jobs.ts";
import { Preflight } from "./preflight.ts";
import { createProxy } from "./proxy.ts";
import type { GuardServices } from "./relay.ts";
import { withMcpToken } from "./splunk-server.ts";

type Address = Pick<HttpOptions, "host" | "port" | "tls">;

export interface ServeOptions {
  backend: string;
  credentials?: string;
  skipPreflight?: boolean;
  /** Absent for stdio. */
  http?: Address;
}

/** Resolves when the client has gone, or the HTTP server has been stopped. */
export async function serveGuard(
  policy: GuardPolicy,
  options: ServeOptions,
  warn: (text: string) => void,
): Promise<void> {
  const variables = { ...process.env, ...(options.credentials && (await readCredentials(options.credentials))) };
  const backend = new Backend(withMcpToken(await readBackend(options.backend, variables), variables), variables);
  const governance = governanceFor(policy, variables, warn);
  const connection = connectionIn(variables);
  const services = {
    policy,
    governance,
    backend,
    jobs: new Jobs(),
    preflight: new Preflight(policy.preflight, backend, variables, governance),
    splunk: connection && new SplunkClient(connection),
  };
  try {
    await (options.http
      ? overHttp(services, variables, options.http, options)
      : overStdio(services, variables, options));
  } finally {
    await backend.close();
  }
}

async function overHttp(
  services: GuardServices,
  variables: Variables,
  http: Address,
  { skipPreflight }: ServeOptions,
): Promise<void> {
  const { policy, governance, preflight } = services;
  const authenticate = authenticatorFor(policy.identity, variables, governance);
  await preflight.atStart(skipPreflight);
  const { serveHttp } = await import("../mcp/http.ts");
  const { url, closed } = await serveHttp({
    ...http,
    governance,
    authenticate,
    createServer: (caller, era) => createProxy(services, caller, httpPrincipal(policy.identity, caller), era),
  });
  governance.warn(`The guard listens on ${url}`);
  await closed;
}

async function overStdio(
  services: GuardServices,
  variables: Variables,
  { skipPreflight }: ServeOptions,
): Promise<void> {
  const principal = stdioPrincipal(services.policy.identity, variables);
  await services.preflight.atStart(skipPreflight);
  const serving = serveStdio((era) => {
    const proxy = createProxy(services, { channel: "stdio", id: `assistant of ${principal}` }, principal, era);
    services.backend.onToolsChanged = () => void proxy.sendToolListChanged().catch(() => {});
    return proxy;
  });
  await finished(process.stdin).catch(() => {});
  await serving.close();
}
