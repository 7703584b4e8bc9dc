// What went wrong with a request, in words that say what to do next.
import { errorCode, OutsideError } from "./errors.ts";

export type FailureKind =
  | "authentication"
  | "authorization"
  | "not_found"
  | "client_error"
  | "rate_limited"
  | "server_error"
  | "bad_response"
  | "timeout"
  | "cancelled"
  | "tls"
  | "connection";

export class HttpError extends OutsideError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export function kindOfStatus(status: number): FailureKind {
  const named: Record<number, FailureKind> = {
    401: "authentication",
    403: "authorization",
    404: "not_found",
    429: "rate_limited",
  };
  return named[status] ?? (status >= 500 ? "server_error" : "client_error");
}

export const UNKNOWN_OUTCOME = "The change may have been made, and was not sent again. Check before you repeat it.";

const TRUST = "Give the CA file that signed it, or pin its SHA-256 fingerprint.";
const CHECK_ADDRESS = "Check the URL, its port, and any VPN or proxy.";

/** Failures that come before any request is sent. */
const BEFORE_SENDING: [code: RegExp, FailureKind, words: string][] = [
  [/SELF_SIGNED/, "tls", `has a self-signed certificate. ${TRUST}`],
  [
    /UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE)/,
    "tls",
    `has a certificate that is not trusted. ${TRUST}`,
  ],
  [/CERT_(HAS_EXPIRED|NOT_YET_VALID)/, "tls", "has a certificate that is out of date. Renew it, or check this clock."],
  [/ALTNAME/, "tls", "has a certificate for another host name. Use that name, or pin its SHA-256 fingerprint."],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, "tls", "does not speak TLS on that port. Check the URL's scheme and port."],
  [/^ERR_(SSL|TLS|OSSL)|CERT/, "tls", "failed the TLS handshake. Check the CA file and any client certificate."],
  [/ENOTFOUND|EAI_AGAIN/, "connection", `has a host name that does not resolve. ${CHECK_ADDRESS}`],
  [/ECONNREFUSED/, "connection", `refused the connection. ${CHECK_ADDRESS}`],
  [/E(HOST|NET)UNREACH|CONNECT_TIMEOUT/, "connection", `cannot be reached. ${CHECK_ADDRESS}`],
];

export function wasDropped(error: unknown): boolean {
  return /ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_CONTENT_LENGTH)/.test(errorCode(error) ?? "");
}

/** `server` is the subject of the sentence, such as `SOAR at soar.example.com`. */
export function transportFailure(error: unknown, server: string, isRead: boolean): HttpError {
  const code = errorCode(error) ?? "";
  const known = BEFORE_SENDING.find(([pattern]) => pattern.test(code));
  if (known) return new HttpError(known[1], `${server} ${known[2].replace(".", ` (${code}).`)}`);
  const what = wasDropped(error) ? "dropped the connection" : `could not be read (${code || "not HTTP"})`;
  return new HttpError("connection", `${server} ${what}. ${isRead ? CHECK_ADDRESS : UNKNOWN_OUTCOME}`);
}
