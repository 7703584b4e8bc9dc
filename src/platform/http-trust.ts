// Which servers are believed, and what we show them.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { isIP, type Socket } from "node:net";
import type { ConnectionOptions } from "node:tls";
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

export type Trust = ConnectionOptions & { pin?: string };

export function trustOf(server: URL, { caFile, fingerprint, insecure, certFile, keyFile }: TlsOptions): Trust {
  const pin = fingerprint && pinOf(fingerprint);
  if (pin && server.protocol !== "https:") throw new InputError(`${server.origin}: a fingerprint needs an https URL.`);
  return {
    ca: caFile && readCertificates(caFile),
    cert: certFile && readCertificates(certFile),
    key: keyFile && readPem(keyFile),
    rejectUnauthorized: caFile ? true : !pin && !insecure,
    ...(pin && { pin, checkServerIdentity: () => undefined }),
  };
}

/** For an https URL, the socket under TLS. The pin is compared before it is handed over, so no credential goes astray. */
export async function secured(plain: Socket, url: URL, { pin, ...trust }: Trust, signal: AbortSignal): Promise<Socket> {
  if (url.protocol !== "https:") return plain;
  try {
    const { connect } = process.getBuiltinModule("node:tls");
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const socket = connect({ ...trust, socket: plain, host, servername: isIP(host) ? undefined : host });
    await once(socket, "secureConnect", { signal });
    const shown = socket.getPeerCertificate().fingerprint256;
    if (!pin || shown?.replaceAll(":", "") === pin) return socket;
    const message = `${host} showed a certificate with the fingerprint ${shown}, not the pinned one. If it was renewed, confirm that with its administrator and change the pin.`;
    throw new HttpError("tls", message);
  } catch (error) {
    plain.destroy();
    throw error;
  }
}

function pinOf(text: string): string {
  const digits = text.replace(/^sha-?256( fingerprint)?[:=/]|[:\s]/gi, "").toUpperCase();
  if (/^[0-9A-F]{64}$/.test(digits)) return digits;
  throw new InputError(
    "The fingerprint is not 64 hex digits. Get it with: openssl x509 -in CERTIFICATE -noout -fingerprint -sha256",
  );
}

/** OpenSSL wants each line bare, and ended by a line feed. */
function readPem(file: string): string {
  const text = readBytes(file).toString();
  if (text.includes("-----BEGIN ")) return text.trim().replace(/[\r\n]\s*/g, "\n");
  throw new InputError(
    `${file}: is not PEM text. Save it as UTF-8 or, if it is binary, convert it: openssl x509 -inform der -in FILE -out FILE.pem`,
  );
}

/** Node passes over a damaged CA in silence, and the server would get the blame. */
function readCertificates(file: string): string {
  const pem = readPem(file);
  try {
    new X509Certificate(pem);
    return pem;
  } catch {
    throw new InputError(`${file}: holds no whole certificate. Copy it again, with its BEGIN and END lines.`);
  }
}
