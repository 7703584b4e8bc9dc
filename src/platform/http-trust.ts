// Which servers are believed, and what we show them.
import { X509Certificate } from "node:crypto";
import { InputError } from "./errors.ts";
import { readBytes } from "./files.ts";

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

export function trustOf(server: URL, { caFile, fingerprint, insecure, certFile, keyFile }: TlsOptions) {
  const pin = fingerprint && pinOf(fingerprint);
  if (pin && server.protocol !== "https:") throw new InputError(`${server.origin}: a fingerprint needs an https URL.`);
  return {
    ca: caFile && readCertificates(caFile),
    cert: certFile && readCertificates(certFile),
    key: keyFile && readPem(keyFile),
    rejectUnauthorized: caFile ? true : !pin && !insecure,
    pin,
    // A resumed session shows no certificate to compare.
    ...(pin && { maxCachedSessions: 0, checkServerIdentity: () => undefined }),
  };
}

function pinOf(text: string): string {
  const digits = text.replace(/^sha-?256( fingerprint)?[:=/]|[:\s]/gi, "").toUpperCase();
  if (/^[0-9A-F]{64}$/.test(digits)) return digits;
  throw new InputError(
    "The fingerprint is not 64 hex digits. Get it with: openssl x509 -in CERTIFICATE -noout -fingerprint -sha256",
  );
}

/** OpenSSL wants each line unindented, and ended by a line feed. */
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
