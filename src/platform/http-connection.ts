// Connections to one server, on Node's own HTTP. Loading undici and compiling its parser would slow every short command.
import { once } from "node:events";
import type { IncomingMessage, OutgoingHttpHeaders, RequestOptions } from "node:http";
import { connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { HttpError } from "./http-failure.ts";
import { type ProxyServer, portOf, proxyFor } from "./http-proxy.ts";
import { secured, type TlsOptions, type Trust, trustOf } from "./http-trust.ts";

// An `import` would read every export, and from Node 22 one of them loads undici.
const { Agent, request } = process.getBuiltinModule("node:http");

const CONNECT_MS = 10_000;
/** Below the five seconds after which many servers hang up, which a write that is sent just then would not survive. */
const IDLE_MS = 4000;

interface Message {
  method: string;
  headers: OutgoingHttpHeaders;
  body?: string | Uint8Array;
  signal: AbortSignal;
}

/** Node passes a request's options on to its agent, except for `signal`. */
type Opening = RequestOptions & { opening?: AbortSignal };

export class Connections extends Agent {
  private readonly trust: Trust;
  private readonly proxy?: ProxyServer;

  constructor(
    private readonly server: URL,
    tls: TlsOptions = {},
    proxy?: string,
  ) {
    super({ keepAlive: true, timeout: IDLE_MS });
    this.trust = trustOf(server, tls);
    this.proxy = proxyFor(server, proxy);
  }

  /** Resolves when the headers of the answer are in. */
  send({ host, pathname, search }: URL, { method, headers, body, signal }: Message): Promise<IncomingMessage> {
    const options: Opening = { agent: this, method, path: pathname + search, signal, opening: signal };
    return new Promise((resolve, reject) =>
      request({ ...options, headers: { host, ...headers } }, resolve)
        .on("error", reject)
        .end(body),
    );
  }

  override createConnection({ opening }: Opening, done?: (error: Error | null, socket: Duplex) => void): undefined {
    const slow = AbortSignal.timeout(CONNECT_MS);
    this.open(AbortSignal.any(opening ? [opening, slow] : [slow])).then(
      (socket) => done?.(null, socket),
      (error) => done?.(slow.aborted ? Object.assign(new Error(), { code: "CONNECT_TIMEOUT" }) : error, null as never),
    );
  }

  private async open(signal: AbortSignal): Promise<Socket> {
    const { server, proxy, trust } = this;
    const socket = proxy ? await tunnel(proxy, server, signal) : await dial(server, signal);
    return secured(socket, server, trust, signal);
  }
}

async function dial(url: URL, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ""), port: portOf(url), noDelay: true });
  await once(socket, "connect", { signal }).catch((error) => {
    socket.destroy();
    throw error;
  });
  return socket;
}

async function tunnel({ url, authorization }: ProxyServer, server: URL, signal: AbortSignal): Promise<Socket> {
  const target = `${server.hostname}:${portOf(server)}`;
  const headers = { host: target, ...(authorization && { "proxy-authorization": authorization }) };
  const refusal = (why: unknown) =>
    new HttpError(
      "connection",
      `The proxy at ${url.host} did not connect to ${target} (${why}). Check its address and credentials.`,
    );
  try {
    const socket = await secured(await dial(url, signal), url, {}, signal);
    const asking = request({ method: "CONNECT", path: target, headers, createConnection: () => socket, signal }).end();
    const [{ statusCode }] = await once(asking, "connect");
    if (statusCode === 200) return socket;
    socket.destroy();
    throw refusal(statusCode);
  } catch (error) {
    throw error instanceof HttpError || signal.aborted ? error : refusal((error as NodeJS.ErrnoException).code);
  }
}
