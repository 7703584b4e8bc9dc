// How connections are made: trust, client certificates and proxies. This is the only importer of undici.
import type { TLSSocket } from "node:tls";
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool, ProxyAgent } from "undici";
import { InputError } from "./errors.ts";
import { readBytes } from "./files.ts";
import { HttpError } from "./http-failure.ts";

export interface TlsOptions {
  /** PEM certificates to trust in place of the usual ones. */
  caFile?: string;
  /** The SHA-256 of the server's certificate. It stands in for the checks of issuer and host name. */
  fingerprint?: string;
  /** Accepts any certificate. A CA file or a fingerprint wins over it. */
  insecure?: boolean;
  certFile?: string;
  keyFile?: string;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** With no `proxy`, HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide, except that loopback is always direct. */
export function dispatcherFor(url: URL, tls: TlsOptions = {}, proxy?: string): Dispatcher {
  const pin = tls.fingerprint && fingerprintOf(tls.fingerprint);
  if (pin && url.protocol !== "https:") throw new InputError(`${url.origin}: a fingerprint needs an https URL.`);
  const requestTls = {
    ca: readPem(tls.caFile),
    cert: readPem(tls.certFile),
    key: readPem(tls.keyFile),
    rejectUnauthorized: tls.caFile ? true : !pin && !tls.insecure,
    // A resumed session shows no certificate to compare.
    ...(pin && { maxCachedSessions: 0, checkServerIdentity: () => undefined }),
  };
  const options = {
    connect: buildConnector(requestTls),
    requestTls,
    // The caller's deadline covers the whole exchange.
    headersTimeout: 0,
    bodyTimeout: 0,
    factory(origin: string | URL, given: object) {
      const { connect } = given as { connect: buildConnector.connector };
      return new Pool(origin, { ...given, connect: pin ? pinned(connect, pin) : connect });
    },
  };
  try {
    if (proxy) return new ProxyAgent({ ...options, uri: proxy });
    return LOOPBACK.test(url.hostname) ? new Agent(options) : new EnvHttpProxyAgent(options);
  } catch {
    // The address is left out, since it may hold a password.
    throw new InputError("The proxy's address is not a URL. Write it as http://host:port, also in HTTPS_PROXY.");
  }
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

function fingerprintOf(text: string): string {
  const digits = text.replace(/^sha-?256( fingerprint)?[:=/]|[:\s]/gi, "").toUpperCase();
  if (/^[0-9A-F]{64}$/.test(digits)) return digits;
  throw new InputError(
    "The fingerprint is not 64 hex digits. Get it with: openssl x509 -in CERTIFICATE -noout -fingerprint -sha256",
  );
}

function readPem(file: string | undefined): Buffer | undefined {
  const bytes = file ? readBytes(file) : undefined;
  if (bytes?.includes("-----BEGIN ") === false)
    throw new InputError(`${file}: is not PEM text. Convert it with: openssl x509 -inform der -in FILE -out FILE.pem`);
  return bytes;
}
