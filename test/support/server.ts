import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { onTestFinished } from "vitest";
import { type Handler, type SandboxRequest, type ServeOptions, serve } from "../../src/sandbox/server.ts";
import { Scratch } from "./cli.ts";

/** A loopback server that notes each request, closed when the test ends. */
export async function startServer(handle: Handler, options?: ServeOptions) {
  const requests: SandboxRequest[] = [];
  const { url, close } = await serve((request) => {
    requests.push(request);
    return handle(request);
  }, options);
  onTestFinished(close);
  return { url, requests, close };
}

/** A new self-signed certificate, good for a server and for a client. */
export function selfSigned(altName = "IP:127.0.0.1") {
  const scratch = new Scratch();
  const [certFile, keyFile] = [scratch.path("cert.pem"), scratch.path("key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test";
  const files = ["-addext", `subjectAltName=${altName}`, "-out", certFile, "-keyout", keyFile];
  execFileSync("openssl", [...request.split(" "), ...files], { stdio: "pipe" });
  const [cert, key] = [scratch.read("cert.pem"), scratch.read("key.pem")];
  return { cert, key, certFile, keyFile, fingerprint: new X509Certificate(cert).fingerprint256 };
}
