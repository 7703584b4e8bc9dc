// The loopback server under every stand-in.
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError, errorCode, InputError } from "../platform/errors.ts";
import { readStream } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";

export interface SandboxRequest {
  method: string;
  /** Still percent-encoded. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** `"drop"` closes the connection with no answer. */
export type SandboxResponse =
  { status?: number; headers?: Record<string, string>; json?: unknown; body?: string | Uint8Array } | "drop";

export type Handler = (request: SandboxRequest) => SandboxResponse | Promise<SandboxResponse>;

/** A stand-in for one outside system. */
export interface StandIn {
  name: string;
  handle: Handler;
  /** The environment variables that point soarctl at it. */
  environment(url: string): Record<string, string>;
}

export interface ServeOptions {
  /** By default, any free one. */
  port?: number;
  /** Added to every request. */
  delayMs?: number;
  tls?: ServerOptions;
}

export interface Served {
  url: string;
  close(): Promise<void>;
}

export async function serve(handle: Handler, { port = 0, delayMs = 0, tls }: ServeOptions = {}): Promise<Served> {
  async function respond(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const response = await answer(handle, incoming);
    if (delayMs > 0) await sleep(delayMs);
    if (response === "drop") return void outgoing.destroy();
    const { status = 200, headers, json, body } = response;
    outgoing.writeHead(status, { ...(json !== undefined && { "content-type": "application/json" }), ...headers });
    outgoing.end(json === undefined ? body : JSON.stringify(json));
  }
  const server = tls ? createTlsServer(tls, respond) : createServer(respond);
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve)).catch(
    (error) => {
      throw new InputError(`Cannot listen on port ${port} (${errorCode(error)}). Choose another with --port.`);
    },
  );
  return {
    url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function answer(handle: Handler, incoming: IncomingMessage): Promise<SandboxResponse> {
  // A web page can point its own host name at loopback, and the stand-ins' tokens are public.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(incoming.headers.host ?? ""))
    return { status: 421, json: { failed: true, message: "The sandbox answers only as 127.0.0.1 or localhost." } };
  try {
    const [, path = "", query] = /^([^?]*)\??(.*)$/.exec(incoming.url ?? "") ?? [];
    const body = await readStream(incoming, "The request", LIMITS.archiveBytes);
    const { method = "GET", headers } = incoming;
    return await handle({ method, path, query: new URLSearchParams(query), headers, body });
  } catch (error) {
    return { status: 500, json: { failed: true, message: describeError(error) } };
  }
}
