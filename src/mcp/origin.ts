// A web page must not reach the server through its visitor's browser, by its own origin or by rebinding a name.
import { isIP, isIPv6 } from "node:net";
import type { GateSettings } from "../gate/settings.ts";
import { isLoopback } from "../platform/http-proxy.ts";
import { HttpRefusal } from "./authenticator.ts";

function urlOf(authority: string): URL | undefined {
  const url = `http://${isIPv6(authority) ? `[${authority}]` : authority}`;
  return URL.canParse(url) ? new URL(url) : undefined;
}

function hostnameOf(authority: string): string {
  return urlOf(authority)?.hostname ?? "";
}

export function isThisMachine(host: string): boolean {
  const url = urlOf(host);
  return url !== undefined && isLoopback(url);
}

export function checkHostAndOrigin(
  headers: Headers,
  boundTo: string,
  { allowed_hosts, allowed_origins }: GateSettings,
): void {
  const hostname = hostnameOf(headers.get("host") ?? "");
  // An address cannot be rebound; only a name can.
  const isKnown =
    hostname === "localhost" ||
    isIP(hostname.replace(/^\[|\]$/g, "")) !== 0 ||
    [boundTo, ...allowed_hosts].some((host) => hostname !== "" && hostnameOf(host) === hostname);
  if (!isKnown)
    throw new HttpRefusal(
      403,
      "This server does not go by that host name. Its operator can list it in gate.allowed_hosts.",
    );
  const origin = headers.get("origin");
  if (origin === null || allowed_origins.includes(origin)) return;
  if (!URL.canParse(origin) || !isThisMachine(hostname) || new URL(origin).host !== headers.get("host"))
    throw new HttpRefusal(
      403,
      "This server takes no requests from that origin. Its operator can list it in gate.allowed_origins.",
    );
}
