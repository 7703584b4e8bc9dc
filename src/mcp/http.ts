// Stateless Streamable HTTP: each request is authenticated afresh and gets a server of its own, so nothing of one caller's reaches another.

import { channel } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer as createPlainServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { Caller } from "../gate/caller.ts";
import type { Governance } from "../gate/governance.ts";
import { SlidingWindow } from "../gate/rate-limit.ts";
import { describeError, errorCode, InputError } from "../platform/errors.ts";
import { readBytes, readStream, TooLargeError } from "../platform/files.ts";
import { whenAskedToStop } from "../platform/signals.ts";
import { type Authenticator, HttpRefusal } from "./authenticator.ts";
import { Exchanges, type Message, type ServerFactory } from "./exchanges.ts";
import { checkHostAndOrigin, isThisMachine } from "./origin.ts";

export interface HttpOptions {
  host: string;
  port: number;
  /** PEM files. */
  tls?: { cert: string; key: string };
  governance: Governance;
  authenticate: Authenticator;
  createServer: ServerFactory;
}

const MINUTE_MS = 60_000;
/** For each address and minute, so that a stranger cannot fill the disk. */
const AUDITED_REFUSALS = 10;
const SHUTDOWN_MS = 30_000;

/** Resolves with the endpoint's URL once it listens. On a signal to stop, the calls under way finish, and `closed` resolves. */
export async function serveHttp(options: HttpOptions): Promise<{ url: string; closed: Promise<unknown> }> {
  const { host, port, tls, governance } = options;
  const listener = listenerOf(options);
  const server = tls ? tlsServer(tls) : createPlainServer();
  server.on("request", listener).keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = errorCode(error) === "EADDRINUSE" ? "it is in use" : (error as Error).message;
    throw new InputError(`Cannot listen on ${host}, port ${port}: ${cause}. Choose another --host or --port.`);
  }
  if (!tls && !isThisMachine(host))
    governance.warn(
      "Credentials cross the network in the clear. Add --tls-cert and --tls-key, or put a TLS proxy in front.",
    );

  // The command line then sets V8's flags for a shared server.
  channel("soarctl:serving-http").publish(undefined);

  const stop = () => {
    server.close();
    setInterval(() => server.closeIdleConnections(), 50).unref();
    setTimeout(() => server.closeAllConnections(), SHUTDOWN_MS).unref();
  };
  whenAskedToStop(stop);
  const address = `${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  return { url: `${tls ? "https" : "http"}://${address}/mcp`, closed: once(server, "close") };
}

function tlsServer({ cert, key }: { cert: string; key: string }) {
  const pems = { cert: readBytes(cert), key: readBytes(key) };
  try {
    return createTlsServer(pems);
  } catch {
    throw new InputError(`${cert} and ${key}: are not a certificate and its unencrypted key, in PEM form.`);
  }
}

function listenerOf({ host, governance, authenticate, createServer }: HttpOptions) {
  const { settings, audit } = governance;
  const requests = new SlidingWindow(MINUTE_MS);
  const refusals = new SlidingWindow(MINUTE_MS);
  const exchanges = new Exchanges(createServer);

  return async (request: IncomingMessage, response: ServerResponse) => {
    const address = request.socket.remoteAddress ?? "";
    let caller: Caller | undefined;
    try {
      const path = request.url?.split("?")[0];
      if (path === "/health") return send(response, 200, { status: "ok" });
      if (path !== "/mcp" && path !== "/mcp/") throw new HttpRefusal(404, "The MCP endpoint is /mcp.");
      const headers = new Headers(request.headers as Record<string, string>);
      checkHostAndOrigin(headers, host, settings);
      const authenticated = authenticate(headers);
      caller = authenticated.caller;
      if (request.method !== "POST")
        throw new HttpRefusal(405, "This server is stateless: use POST.", undefined, { allow: "POST" });
      const wait = Math.ceil(requests.take(caller.id, authenticated.rateLimit ?? settings.rate_limit) / 1000);
      if (wait > 0)
        throw new HttpRefusal(429, `Too many requests. Try again in ${wait} s.`, undefined, {
          "retry-after": String(wait),
        });
      const message = await readMessage(request, settings.max_body_bytes);
      await exchanges.answer(caller, message, headers, response);
    } catch (error) {
      if (response.headersSent || response.destroyed) return void response.destroy();
      const { status, message, body, headers } =
        error instanceof HttpRefusal ? error : new HttpRefusal(503, describeError(error));
      if ([401, 403, 429, 503].includes(status) && refusals.take(address, AUDITED_REFUSALS) === 0)
        void audit.record({
          event: "request",
          caller: caller ?? { channel: "http", id: address },
          decision: "denied",
          reason: message,
        });
      send(response, status, body, {
        ...headers,
        ...(status === 401 && { "www-authenticate": 'Bearer realm="soarctl"' }),
      });
    }
  };
}

async function readMessage(request: IncomingMessage, limit: number): Promise<Message> {
  try {
    if (Number(request.headers["content-length"]) > limit) throw new TooLargeError("The request", limit);
    const message = JSON.parse(
      (await readStream(request.iterator({ destroyOnReturn: false }), "The request", limit)).toString(),
    );
    // A batch would carry many calls past the rate limit as one, and MCP has dropped them.
    if (Array.isArray(message)) throw new HttpRefusal(400, "Send one message in each request.");
    return message;
  } catch (error) {
    if (error instanceof TooLargeError) throw new HttpRefusal(413, error.message);
    if (!(error instanceof SyntaxError)) throw error;
    const message = "The request is not JSON.";
    throw new HttpRefusal(400, message, { jsonrpc: "2.0", id: null, error: { code: -32700, message } });
  }
}

function send(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
