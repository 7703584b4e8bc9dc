// A web page must not reach the server through its visitor's browser, by its own origin or by rebinding a name.
import { isIP } from "node:net";
import type { GateSettings } from "../gate/settings.ts";
import { HttpRefusal } from "./door.ts";

function hostnameOf(authority: string): string {
  return URL.canParse(`http://${authority}`) ? new URL(`http://${authority}`).hostname : "";
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(hostname);
}

export function refuseForeign(
  headers: Headers,
  boundTo: string,
  { allowed_hosts, allowed_origins }: GateSettings,
): void {
  const hostname = hostnameOf(headers.get("host") ?? "");
  // An address cannot be rebound; only a name can.
  const isKnown =
    isLoopback(hostname) ||
    isIP(hostname.replace(/^\[|\]$/g, "")) !== 0 ||
    [boundTo, ...allowed_hosts].some((host) => hostname !== "" && hostnameOf(host) === hostname);
  if (!isKnown)
    throw new HttpRefusal(
      403,
      "This server does not go by that host name. Its operator can list it in gate.allowed_hosts.",
    );
  const origin = headers.get("origin");
  if (origin === null || allowed_origins.includes(origin)) return;
  if (!URL.canParse(origin) || !isLoopback(hostname) || new URL(origin).host !== headers.get("host"))
    throw new HttpRefusal(
      403,
      "This server takes no requests from that origin. Its operator can list it in gate.allowed_origins.",
    );
}
