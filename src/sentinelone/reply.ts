import { type HttpResponse, retryAfterMs } from "../platform/http.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { LIMITS } from "../platform/limits.ts";
import { shorten } from "../platform/text.ts";
import { errorForStatus, ServiceError } from "./errors.ts";
import { parseExact } from "./json.ts";

const ADVICE: Record<number, string> = {
  401: "Check that the credential is current.",
  403: "Check the credential's role, scope and licence.",
  404: "Check the address, and that the feature is enabled there.",
};

export class Reply {
  readonly status: number;
  /** Without null members. Undefined if the body is not JSON. */
  readonly json: unknown;

  constructor(
    private readonly service: string,
    private readonly response: HttpResponse,
  ) {
    this.status = response.status;
    try {
      this.json = withoutNulls(parseExact(new TextDecoder().decode(response.body)), 0);
    } catch {
      this.json = undefined;
    }
  }

  header(name: string): string | undefined {
    return [this.response.headers[name]].flat()[0];
  }

  /** The body of a success. */
  body(): unknown {
    if (this.status < 200 || this.status > 299) throw this.failure();
    if (this.json === undefined) throw this.malformed();
    return this.json;
  }

  object(): JsonObject {
    const body = this.body();
    if (!isObject(body)) throw this.malformed();
    return body;
  }

  malformed(): ServiceError {
    const message = `${this.service} did not answer with the JSON that its API gives. Check its URL, and any proxy before it.`;
    return new ServiceError("upstream_error", message);
  }

  private failure(): ServiceError {
    const reason = shorten(reasonIn(this.json), 500);
    const wait = retryAfterMs(this.response);
    const advice = wait === undefined ? ADVICE[this.status] : `Try again in ${Math.ceil(wait / 1000)} s.`;
    const message = `${this.service} answered ${this.status}${reason && ` (${reason})`}. ${advice ?? ""}`;
    return errorForStatus(this.status, message.trim());
  }
}

/** Each API words a failure under a key of its own. */
export function reasonIn(body: unknown): string {
  if (Array.isArray(body)) return body.map(reasonIn).filter(Boolean).join("; ");
  if (!isObject(body)) return typeof body === "string" ? body : "";
  return reasonIn(body.message ?? body.error ?? body.errors ?? body.detail ?? body.description ?? body.title);
}

function withoutNulls(value: unknown, depth: number): unknown {
  if (depth > LIMITS.jsonDepth) throw new RangeError("nested too deeply");
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(present.map(([key, item]) => [key, withoutNulls(item, depth + 1)]));
}
