// Which proxy, if any, stands before a server.
import { unescape as unescapeText } from "node:querystring";
import { InputError } from "./errors.ts";

export interface ProxyServer {
  url: URL;
  authorization?: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

/** With none configured, HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide, except that loopback is always direct. */
export function proxyFor(server: URL, configured?: string, variables = process.env): ProxyServer | undefined {
  const variable = (name: string) => variables[name.toLowerCase()] || variables[name];
  const isDirect = isLoopback(server) || isListed(server, variable("NO_PROXY") ?? "");
  const usual = (server.protocol === "https:" && variable("HTTPS_PROXY")) || variable("HTTP_PROXY");
  const address = configured || (isDirect ? undefined : usual);
  return address ? parseProxy(address) : undefined;
}

/** An entry is `*`, or a domain with all below it, and may name a port. */
function isListed(server: URL, list: string): boolean {
  const names = [`.${server.hostname}`, `.${server.hostname}:${portOf(server)}`];
  return (list.toLowerCase().match(/[^\s,]+/g) ?? []).some(
    (entry) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, "."))),
  );
}

function parseProxy(address: string): ProxyServer {
  const complete = address.includes("://") ? address : `http://${address}`;
  // The address is never quoted, since it may hold a password.
  if (!/^https?:/i.test(complete) || !URL.canParse(complete))
    throw new InputError("The proxy's address is not an HTTP URL. Write it as http://host:port, also in HTTPS_PROXY.");
  const url = new URL(complete);
  const credential = Buffer.from(unescapeText(`${url.username}:${url.password}`)).toString("base64");
  return { url, authorization: url.username ? `Basic ${credential}` : undefined };
}
