import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import { refanged } from "../languages/indicators.ts";
import { InputError } from "../platform/errors.ts";
import type { Query } from "../platform/http.ts";
import { isObject, type JsonObject, objectsIn, valueAt } from "../platform/json.ts";
import { ServiceError } from "./errors.ts";
import { fitted, MAX_RESULT_CHARACTERS } from "./fit.ts";
import type { Services } from "./service.ts";

export const RELATIONSHIPS = [
  "contacted_domains",
  "contacted_ips",
  "contacted_urls",
  "similar_files",
  "execution_parents",
  "bundled_files",
  "compressed_parents",
  "overlay_parents",
] as const;

const MAX_PAGE = 40;

export function filePath(hash: string): string {
  if (!/^([0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64})$/i.test(hash.trim()))
    throw new InputError("The hash must be an MD5, SHA-1 or SHA-256 in hexadecimal.");
  return `/files/${hash.trim().toLowerCase()}`;
}

export function urlPath(url: string): string {
  return `/urls/${Buffer.from(refanged(url)).toString("base64url")}`;
}

export function domainPath(domain: string): string {
  const name = refanged(domain).replace(/\.$/, "");
  // `domainToASCII` would quietly drop a path, and look up something else.
  const ascii = /[/\\?#%]/.test(name) ? "" : domainToASCII(name);
  if (ascii.length > 253 || !/^[a-z0-9_-]+(\.[a-z0-9_-]+)+$/.test(ascii))
    throw new InputError("The domain must be a name such as example.com, with no scheme or path.");
  return `/domains/${ascii}`;
}

export function addressPath(text: string): string {
  const address = refanged(text);
  if (!isIP(address) || address.includes("%")) throw new InputError("The address must be an IPv4 or IPv6 address.");
  return `/ip_addresses/${encodeURIComponent(address)}`;
}

async function get(services: Services, path: string, query?: Query) {
  const reply = await services.virusTotal({ path, query });
  if (valueAt(reply.json, "error.code") === "NotFoundError")
    throw new ServiceError("not_found", "VirusTotal has no report on that, which does not show that it is safe.");
  return reply;
}

export async function report(services: Services, path: string): Promise<JsonObject> {
  const reply = await get(services, path);
  const { data } = reply.object();
  if (!isObject(data)) throw reply.malformed();
  return data;
}

/** Up to `most` objects of a list. `more` says that VirusTotal has others. */
export async function collection(services: Services, path: string, most: number, query?: Query) {
  const items: JsonObject[] = [];
  let cursor: string | undefined;
  do {
    const limit = Math.min(MAX_PAGE, most - items.length);
    const body = (await get(services, path, { ...query, limit, cursor })).object();
    const page = objectsIn(body.data);
    const next = valueAt(body, "meta.cursor");
    items.push(...page.slice(0, limit));
    cursor = page.length > 0 && typeof next === "string" && next !== "" ? next : undefined;
  } while (cursor && items.length < most);
  return { items, more: cursor !== undefined };
}

const HEADLINES = ["meaningful_name", "url", "last_analysis_stats", "reputation", "last_analysis_date", "tags"];

export function headlinesOf({ id, type, attributes }: JsonObject): JsonObject {
  const members = Object.entries(isObject(attributes) ? attributes : {});
  return { id, type, attributes: Object.fromEntries(members.filter(([name]) => HEADLINES.includes(name))) };
}

/** One whole report can fill a result, so a long list gives the headlines of each in place of a few in full. */
export function fittedList<Key extends string>(result: Record<Key, JsonObject[]>, key: Key): object {
  if (JSON.stringify(result).length <= MAX_RESULT_CHARACTERS) return result;
  const hint = "Only headlines are shown. Look one up for its whole report.";
  const brief = { ...result, [key]: result[key].map(headlinesOf), fields_truncated: true, hint };
  return fitted(brief, { key, resume: () => ({ hint: `${hint} At a shell, soarctl s1 intel lists them all.` }) });
}
