import { finished } from "node:stream/promises";
import { serveStdio } from "../mcp/stdio.ts";
import { connectionIn, SplunkClient } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import { authenticatorFor, httpPrincipal, stdioPrincipal } from "./authentication.ts";
import { Backend } from "./backend.ts";
import { readBackend } from "./backend-file.ts";
import { readCredentials } from "./credentials.ts";
import { governanceFor } from "./governance.ts";
import { Jobs } from "./jobs.ts";
import { preflight } from "./preflight.ts";
import { createProxy } from "./proxy.ts";

export interface ServeOptions {
  backend: string;
  credentials?: string;
  skipPreflight?: boolean;
  /** Absent for stdio. */
  http?: { host: string; port: number; tls?: { cert: string; key: string } };
}

/** Resolves when the client has gone, or the HTTP server has been stopped. */
export async function serveGuard(
  policy: GuardPolicy,
  options: ServeOptions,
  warn: (text: string) => void,
): Promise<void> {
  const { identity } = policy;
  const variables = { ...process.env, ...(options.credentials && (await readCredentials(options.credentials))) };
  const server = await readBackend(options.backend, variables);
  const governance = governanceFor(policy, variables, warn);
  const connection = connectionIn(variables);
  const backend = new Backend(server, variables);
  const services = {
    policy,
    governance,
    backend,
    jobs: new Jobs(),
    splunk: connection && new SplunkClient(connection),
  };
  const checkAccount = () =>
    preflight({ policy, variables, server, audit: governance.audit, skip: options.skipPreflight });

  if (options.http) {
    const authenticate = authenticatorFor(identity, variables, governance);
    await checkAccount();
    const { serveHttp } = await import("../mcp/http.ts");
    const { url, closed } = await serveHttp({
      ...options.http,
      governance,
      authenticate,
      createServer: (caller, era) => createProxy(services, caller, httpPrincipal(identity, caller), era),
    });
    warn(`The guard listens on ${url}`);
    await closed;
  } else {
    const principal = stdioPrincipal(identity, variables);
    await checkAccount();
    const serving = serveStdio((era) => {
      const proxy = createProxy(services, { channel: "stdio", id: `assistant of ${principal}` }, principal, era);
      backend.onToolsChanged = () => void proxy.sendToolListChanged().catch(() => {});
      return proxy;
    });
    await finished(process.stdin).catch(() => {});
    await serving.close();
  }
  await backend.close();
}
