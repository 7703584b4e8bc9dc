// A caller names the console, and its token goes there. These rules say where that may be.
import { InputError } from "../platform/errors.ts";
import { isLoopback } from "../platform/http-proxy.ts";

const ALWAYS_ALLOWED = "*.sentinelone.net";
const HOST = /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;

function parseUrl(text: string): URL | undefined {
  const complete = text.includes("://") ? text : `https://${text}`;
  const url = URL.canParse(complete) ? new URL(complete) : undefined;
  return url && HOST.test(url.hostname) ? url : undefined;
}

/** An entry is an origin, a host, or `*.` and a domain. Only the last stands for every port. */
function allows(entry: string, url: URL): boolean {
  if (entry.startsWith("*.")) return url.protocol === "https:" && url.hostname.endsWith(entry.slice(1).toLowerCase());
  return parseUrl(entry)?.origin === url.origin;
}

export function isConsolePattern(entry: string): boolean {
  return entry.startsWith("*.") ? HOST.test(entry.slice(2).toLowerCase()) : isSecure(parseUrl(entry));
}

/** Whether a credential sent there stays off the wire. */
export function isSecure(url: URL | undefined): boolean {
  return url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url));
}

/** The origin of a console. Messages never quote the text, which may be a token pasted in the wrong place. */
export function consoleOrigin(text: string, allowed: string[], name: string): string {
  const url = parseUrl(text);
  if (!url || url.username || url.password)
    throw new InputError(`${name} must be a host or a URL with no user name, such as https://example.sentinelone.net.`);
  if (isSecure(url) && [ALWAYS_ALLOWED, ...allowed].some((entry) => allows(entry, url))) return url.origin;
  throw new InputError(
    url.protocol === "https:"
      ? `${name} must be a host under sentinelone.net. The operator may list others in SOARCTL_S1_ALLOWED_CONSOLES.`
      : `${name} must use https.`,
  );
}
