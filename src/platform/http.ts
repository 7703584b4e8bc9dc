// The one way to an outside system: bounded in time, size and concurrency, and never repeating a write.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { errorCode, InputError, UserError } from "./errors.ts";
import { readStream, TooLargeError } from "./files.ts";
import { HttpError, transportFailure, UNKNOWN_OUTCOME, wasDropped } from "./http-failure.ts";
import type { TlsOptions } from "./http-trust.ts";
import { MEBIBYTE, mebibytes } from "./limits.ts";
import { VERSION } from "./version.ts";

export { type FailureKind, HttpError, kindOfStatus } from "./http-failure.ts";
export type { TlsOptions };

export interface HttpOptions {
  /** The system, as messages name it. */
  name: string;
  baseUrl: string;
  headers?: Record<string, string>;
  tls?: TlsOptions;
  proxy?: string;
  /** For each attempt, from connecting to the last byte. */
  timeoutMs?: number;
  maxResponseBytes?: number;
  concurrency?: number;
  /** Further attempts at a read. */
  retries?: number;
  /** Gets a line for each exchange: method, URL, status and time, never a header or a body. */
  log?(line: string): void;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface HttpRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under the base URL, and already percent-encoded. */
  path: string;
  query?: Query;
  headers?: Record<string, string>;
  json?: unknown;
  body?: string | Uint8Array;
  /** Changes nothing, so it may be sent again. By default, true of GET alone. */
  isRead?: boolean;
  /** A write to a server that is known to start nothing when it answers 429. */
  repeatsIfThrottled?: boolean;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** In place of the client's own. */
  log?: HttpOptions["log"];
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

export const HTTP_DEFAULTS = { timeoutMs: 60_000, maxResponseBytes: 64 * MEBIBYTE, concurrency: 12, retries: 2 };
const RETRIED_STATUSES = [429, 502, 503, 504];
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 30_000;
const MAX_REDIRECTS = 3;
const CONNECT_MS = 10_000;

export class HttpClient {
  private readonly base: URL;
  private readonly server: string;
  private dispatcher?: Promise<Dispatcher>;
  private free: number;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly options: HttpOptions) {
    this.base = baseUrlOf(options);
    this.server = `${options.name} at ${this.base.host}`;
    this.free = options.concurrency ?? HTTP_DEFAULTS.concurrency;
  }

  /** Resolves for every status but a redirect. Throws an `HttpError` if no whole answer came. */
  async request(request: HttpRequest): Promise<HttpResponse> {
    const url = this.urlOf(request);
    const isRead = request.isRead ?? (request.method ?? "GET") === "GET";
    if (this.free > 0) this.free -= 1;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await this.persist(url, request, isRead);
    } catch (error) {
      if (error instanceof UserError || (error as NodeJS.ErrnoException).path) throw error;
      if (!request.signal?.aborted) throw transportFailure(error, this.server, isRead);
      throw new HttpError(
        "cancelled",
        `The request to ${this.server} was cancelled.${isRead ? "" : ` ${UNKNOWN_OUTCOME}`}`,
      );
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.free += 1;
    }
  }

  private urlOf({ path, query = {} }: HttpRequest): URL {
    const root = this.base.href.replace(/\/+$/, "");
    const url = new URL(path === "" ? this.base : `${root}/${path.replace(/^\/+/, "")}`);
    if (!`${url.origin}${url.pathname}/`.startsWith(`${root}/`))
      throw new InputError(`${path}: leads outside ${root}.`);
    const pairs = Object.entries(query).flatMap(([key, value]) =>
      value === undefined ? [] : `${encodeURIComponent(key)}=${encodeURIComponent(value)}`,
    );
    url.search = [url.search.slice(1), ...pairs].filter(Boolean).join("&");
    return url;
  }

  private async persist(first: URL, request: HttpRequest, isRead: boolean): Promise<HttpResponse> {
    const { retries = HTTP_DEFAULTS.retries } = this.options;
    const retried = isRead ? RETRIED_STATUSES : request.repeatsIfThrottled ? [429] : [];
    for (let url = first, attempt = 0, redirects = 0; ; ) {
      const response = await this.exchange(url, request, isRead).catch((error) => {
        if (isRead && attempt < retries && wasDropped(error) && !request.signal?.aborted) return undefined;
        throw error;
      });
      if (response?.headers.location && response.status >= 300 && response.status < 400) {
        redirects += 1;
        url = this.redirect(url, String(response.headers.location), isRead && redirects <= MAX_REDIRECTS);
        continue;
      }
      const pause = retryAfterMs(response) ?? FIRST_PAUSE_MS * 2 ** attempt;
      if (response && (attempt >= retries || !retried.includes(response.status) || pause > LONGEST_PAUSE_MS))
        return response;
      attempt += 1;
      await sleep(pause, undefined, { signal: request.signal });
    }
  }

  /** Credentials travel with a redirect, so one is followed only within the same API of the same server. */
  private redirect(from: URL, location: string, mayFollow: boolean): URL {
    const to = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
    const area = ({ origin, pathname }: URL) => `${origin}/${pathname.split("/")[1]}`;
    if (to && mayFollow && area(to) === area(from)) return to;
    throw new HttpError(
      "bad_response",
      `${this.server} redirected to ${to ? area(to) : "no valid address"}, which was not followed. If that is the right address, configure it; if it is a sign-in page, ask for direct access to the API.`,
    );
  }

  private async exchange(url: URL, request: HttpRequest, isRead: boolean): Promise<HttpResponse> {
    const { tls, proxy, maxResponseBytes = HTTP_DEFAULTS.maxResponseBytes } = this.options;
    const { method = "GET", json, log = this.options.log } = request;
    const timeoutMs = request.timeoutMs ?? this.options.timeoutMs ?? HTTP_DEFAULTS.timeoutMs;
    // An attempt to connect keeps the process alive, so it ends soon after the deadline.
    const connectMs = Math.min(CONNECT_MS, Math.ceil(this.options.timeoutMs ?? CONNECT_MS) + 1000);
    this.dispatcher ??= import("./http-connection.ts").then(({ dispatcherFor }) =>
      dispatcherFor(url, connectMs, tls, proxy),
    );
    const dispatcher = await this.dispatcher;
    // undici frees a connection one turn after its answer. A request before then would open another.
    await nextTurn();
    const deadline = AbortSignal.timeout(Math.ceil(timeoutMs));
    const signal = request.signal ? AbortSignal.any([deadline, request.signal]) : deadline;
    const started = Date.now();
    let status: number | undefined;
    try {
      const answer = await send(dispatcher, signal, {
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: {
          "user-agent": `soarctl/${VERSION}`,
          ...(json !== undefined && { "content-type": "application/json" }),
          ...this.options.headers,
          ...request.headers,
        },
        body: json === undefined ? request.body : JSON.stringify(json),
      });
      status = answer.statusCode;
      return { status, headers: answer.headers, body: await readStream(answer.body, url.pathname, maxResponseBytes) };
    } catch (error) {
      if (error instanceof TooLargeError) {
        const message = `${this.server} sent more than the limit of ${mebibytes(maxResponseBytes)}. Ask for less.`;
        throw new HttpError("bad_response", message, status);
      }
      if (errorCode(error) === "UND_ERR_INVALID_ARG")
        throw new InputError(
          `A credential or header for ${this.options.name} holds a line break or another character that HTTP cannot carry. Copy it again.`,
        );
      if (!deadline.aborted) throw error;
      const next = isRead ? "Try again, ask for less, or raise the timeout." : UNKNOWN_OUTCOME;
      throw new HttpError("timeout", `${this.server} did not answer within ${timeoutMs / 1000} s. ${next}`);
    } finally {
      log?.(`${method} ${url.href} ${status ?? "failed"} ${Date.now() - started} ms`);
    }
  }
}

/** undici heeds a signal only once it has a connection, and then sends nothing. The caller need not wait for that. */
function send(dispatcher: Dispatcher, signal: AbortSignal, options: Dispatcher.RequestOptions) {
  return new Promise<Dispatcher.ResponseData>((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    dispatcher
      .request({ ...options, signal })
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** The URL is never quoted, since a mistyped one may hold a secret. */
function baseUrlOf({ name, baseUrl }: HttpOptions): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`The URL of ${name} is not valid. Write it as https://host or https://host:port.`);
  if (url.username || url.password)
    throw new InputError(`The URL of ${name} holds a user name or password. Give credentials in their own settings.`);
  return new URL(url.origin + url.pathname);
}

/** How long a server asked us to wait, given in seconds or as a date. */
export function retryAfterMs(response: HttpResponse | undefined): number | undefined {
  const value = String(response?.headers["retry-after"]);
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
