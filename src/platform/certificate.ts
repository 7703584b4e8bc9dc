import { isIP } from "node:net";
import { connect } from "node:tls";

export interface Certificate {
  fingerprint: string;
  expires: Date;
}

const TIMEOUT_MS = 5000;

/** What a server presents, trusted or not. Nothing is sent to it. Undefined if it cannot be reached directly. */
export function certificateOf(url: URL): Promise<Certificate | undefined> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const options = { host, port: Number(url.port || 443), servername: isIP(host) ? undefined : host };
  return new Promise((resolve) => {
    const socket = connect({ ...options, rejectUnauthorized: false, timeout: TIMEOUT_MS }, () => {
      const { fingerprint256, valid_to } = socket.getPeerCertificate();
      resolve({ fingerprint: fingerprint256, expires: new Date(valid_to) });
      socket.destroy();
    });
    socket.on("timeout", () => socket.destroy());
    socket.on("error", () => resolve(undefined));
    socket.on("close", () => resolve(undefined));
  });
}
