// One call's way to the console, VirusTotal and the CVE service.
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../platform/errors.ts";
import { HTTP_DEFAULTS, HttpClient, HttpError, type HttpRequest } from "../platform/http.ts";
import { MEBIBYTE } from "../platform/limits.ts";
import { Credentials } from "./credentials.ts";
import { ServiceError } from "./errors.ts";
import { stringifyExact } from "./json.ts";
import { Reply } from "./reply.ts";
import type { Settings } from "./settings.ts";

const MAX_REPLY_BYTES = 16 * MEBIBYTE;
const MAX_CLIENTS = 256;

/** They hold connections and never a credential, so tenants can share them. */
const clients = new Map<string, HttpClient>();

function clientFor(name: string, baseUrl: string, caFile: string | undefined): HttpClient {
  const key = JSON.stringify([name, baseUrl, caFile]);
  // With a limit on concurrency, one stalled tenant would hold up the others on the same host.
  const limits = { maxResponseBytes: MAX_REPLY_BYTES, concurrency: Number.POSITIVE_INFINITY };
  const client = clients.get(key) ?? new HttpClient({ name, baseUrl, tls: { caFile }, ...limits });
  clients.delete(key);
  clients.set(key, client);
  if (clients.size > MAX_CLIENTS) clients.delete(clients.keys().next().value as string);
  return client;
}

export interface Caller {
  signal: AbortSignal;
  trace(line: string): void;
}

export class Services {
  /** Aborts at the deadline, or when the caller gives up. */
  readonly signal: AbortSignal;
  private readonly deadline: AbortSignal;
  private readonly credentials: Credentials;

  constructor(
    private readonly settings: Settings,
    private readonly headers: Headers | undefined,
    private readonly caller: Caller,
  ) {
    this.deadline = AbortSignal.timeout(Math.ceil(settings.timeout * 1000));
    this.signal = AbortSignal.any([this.deadline, caller.signal]);
    this.credentials = new Credentials(settings, headers);
  }

  /** The same services, with a new deadline. */
  renewed(): Services {
    return new Services(this.settings, this.headers, this.caller);
  }

  get consoleOrigin(): string {
    return this.credentials.console().origin;
  }

  /** One token serves every API of a console, but Purple AI takes it under another scheme. */
  console(request: HttpRequest, scheme: "Bearer" | "ApiToken" = "Bearer"): Promise<Reply> {
    const { origin, token } = this.credentials.console();
    return this.send("SentinelOne", origin, request, { authorization: `${scheme} ${token}` }, this.settings.ca_file);
  }

  virusTotal(request: HttpRequest): Promise<Reply> {
    const key = this.credentials.virusTotalKey();
    return this.send("VirusTotal", this.settings.virustotal_url, request, { "x-apikey": key });
  }

  cve(request: HttpRequest): Promise<Reply> {
    return this.send("The CVE service", this.settings.cve_url, request, {});
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.signal }).catch(() => Promise.reject(this.stopped()));
  }

  private stopped(): ServiceError {
    const late = `The call did not finish within ${this.settings.timeout} s. Ask for less, or raise SOARCTL_S1_TIMEOUT.`;
    return new ServiceError("upstream_error", this.deadline.aborted ? late : "The call was cancelled.", true);
  }

  private async send(
    name: string,
    baseUrl: string,
    { json, ...request }: HttpRequest,
    credential: Record<string, string>,
    caFile?: string,
  ): Promise<Reply> {
    const body = json === undefined ? undefined : stringifyExact(json);
    const headers = { accept: "application/json", ...(body && { "content-type": "application/json" }) };
    const complete = {
      signal: this.signal,
      // Out of the way of the signal, which is the limit that users are told of.
      timeoutMs: this.settings.timeout * 1000 + HTTP_DEFAULTS.timeoutMs,
      ...request,
      headers: { ...headers, ...request.headers, ...credential },
      body,
    };
    try {
      const response = await clientFor(name, baseUrl, caFile).request(complete);
      this.caller.trace(`${request.method ?? "GET"} ${request.path} ${response.status}`);
      return new Reply(name, response);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      if (error.kind === "cancelled") throw this.stopped();
      throw new ServiceError("upstream_error", error.message, error.kind === "timeout" || error.kind === "connection");
    }
  }
}

/** Text as one segment of a path, from which it cannot climb out. */
export function segment(text: string, name: string): string {
  if (!/^[^/\\\p{C}]{1,300}$/u.test(text) || /^\.+$/.test(text))
    throw new InputError(`${name} must be one name of up to 300 characters, with no slash.`);
  return encodeURIComponent(text);
}
