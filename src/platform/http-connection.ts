// Kept-alive connections to one server, directly or through a proxy. This is the only importer of undici.
import { channel } from "node:diagnostics_channel";
import type { TLSSocket } from "node:tls";
import { buildConnector, type Dispatcher, Pool, ProxyAgent } from "undici";
import { errorCode } from "./errors.ts";
import { HttpError } from "./http-failure.ts";
import { type ProxyServer, portOf, proxyFor } from "./http-proxy.ts";
import { type TlsOptions, trustOf } from "./http-trust.ts";

// undici's parser is WebAssembly. The command line listens, so that no short run waits for V8 to optimise it.
channel("soarctl:loading-wasm").publish("undici");

/** The caller's deadline covers the whole exchange. Many servers hang up after five idle seconds, so we do so first. */
const POOL = { headersTimeout: 0, bodyTimeout: 0, keepAliveMaxTimeout: 4000 };

export function dispatcherFor(server: URL, timeout: number, tls: TlsOptions = {}, proxyUrl?: string): Dispatcher {
  const { pin, ...trust } = trustOf(server, tls);
  const proxy = proxyFor(server, proxyUrl);
  const poolOf = (connect: buildConnector.connector) =>
    new Pool(server.origin, { ...POOL, connect: pin ? pinned(connect, pin) : connect });
  if (!proxy) return poolOf(buildConnector({ ...trust, timeout }));
  return new ProxyAgent({
    uri: proxy.url.origin,
    token: proxy.authorization,
    requestTls: { ...trust, timeout },
    proxyTls: { timeout },
    clientFactory: (origin, options) =>
      proxyClient(new Pool(origin, { ...options, headersTimeout: timeout }), proxy, server),
    factory: (_origin, options) => poolOf((options as { connect: buildConnector.connector }).connect),
  });
}

/** Words the proxy's failures, so that the server does not get the blame. */
function proxyClient(pool: Pool, { url }: ProxyServer, server: URL): Pool {
  const connect = pool.connect.bind(pool);
  const refuse = (why: unknown): never => {
    const message = `The proxy at ${url.host} did not connect to ${server.hostname}:${portOf(server)} (${why}). Check its address and credentials.`;
    throw new HttpError("connection", message);
  };
  return Object.assign(pool, {
    async connect(options: Dispatcher.ConnectOptions) {
      const answer = await connect(options).catch((error) => refuse(errorCode(error)));
      if (answer.statusCode === 200) return answer;
      answer.socket.on("error", () => {}).destroy();
      return refuse(answer.statusCode);
    },
  });
}

/** Compares before the socket is handed over, so no credential reaches another server. */
function pinned(connect: buildConnector.connector, pin: string): buildConnector.connector {
  return (options, callback) =>
    connect(options, (error, socket) => {
      if (error) return callback(error, null);
      const shown = (socket as TLSSocket).getPeerCertificate().fingerprint256;
      if (shown?.replaceAll(":", "") === pin) return callback(null, socket);
      socket.destroy();
      const message = `${options.hostname} showed a certificate with the fingerprint ${shown}, not the pinned one. If it was renewed, confirm that with its administrator and change the pin.`;
      callback(new HttpError("tls", message), null);
    });
}
