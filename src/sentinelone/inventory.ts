import type { HttpRequest } from "../platform/http.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { didYouMean } from "../platform/text.ts";
import { ServiceError, samePage } from "./errors.ts";
import type { Services } from "./service.ts";

const PATH = "/web/api/v2.1/xdr/assets";

export const MAX_INVENTORY_PAGE = 1000;
/** Beyond it, the console wants a cursor. */
const MAX_SKIP = 1000;

const SURFACE_PATHS = {
  ENDPOINT: "endpoint",
  CLOUD: "cloud",
  IDENTITY: "identity",
  NETWORK_DISCOVERY: "networkDiscovery",
};
export const SURFACES = Object.keys(SURFACE_PATHS) as (keyof typeof SURFACE_PATHS)[];

const MINIMAL = ["id", "idSecondary", "name", "category", "resourceType", "assetStatus", "surfaces"];
const HEALTH = [
  "lastActiveDt",
  "infectionStatus",
  "assetCriticality",
  "activeCoverage",
  "missingCoverage",
  "riskFactors",
];

const FIELD_PRESETS = new Map([
  ["MINIMAL", MINIMAL],
  ["STANDARD", [...MINIMAL, ...HEALTH]],
]);

export interface InventoryPage {
  data: JsonObject[];
  pagination: { totalCount?: number; limit: number; skip: number };
  /** The `skip` of the next page, if there is one. */
  next_skip?: number;
}

export interface InventorySearch {
  limit: number;
  skip: number;
  /** A search has filters, and a list may have a surface. */
  filters?: JsonObject;
  surface?: (typeof SURFACES)[number];
}

/** With the cursor of the page after it. */
type Fetched = InventoryPage & { cursor?: string };

/** `cursor` is the one that the console gave for this `skip`. Without it, a far page is reached through those before it. */
export async function inventoryPage(services: Services, search: InventorySearch, cursor?: string): Promise<Fetched> {
  if (cursor !== undefined || search.skip <= MAX_SKIP) return fetchPage(services, search, cursor);
  for (let skip = 0; skip < search.skip; ) {
    const limit = Math.min(MAX_INVENTORY_PAGE, search.skip - skip);
    const page: Fetched = await fetchPage(services, { ...search, skip, limit }, cursor);
    if (page.next_skip === undefined)
      return { data: [], pagination: { ...page.pagination, limit: search.limit, skip: search.skip } };
    if (page.cursor === undefined)
      throw new ServiceError(
        "upstream_error",
        `SentinelOne gave no cursor to go past ${MAX_SKIP} assets. Filter them.`,
      );
    [skip, cursor] = [page.next_skip, page.cursor];
  }
  return fetchPage(services, search, cursor);
}

async function fetchPage(services: Services, search: InventorySearch, cursor?: string): Promise<Fetched> {
  const { limit, skip, filters, surface } = search;
  const paging = cursor === undefined ? { limit, skip } : { limit, cursor };
  const request: HttpRequest = filters
    ? { method: "POST", path: PATH, json: { filter: { ...filters, ...paging } }, isRead: true }
    : { path: surface ? `${PATH}/surface/${SURFACE_PATHS[surface]}` : PATH, query: paging };
  const reply = await services.console(request);
  const { data, pagination } = reply.object();
  if (!Array.isArray(data) || !data.every(isObject)) throw reply.malformed();
  const {
    totalItems,
    totalCount: total = totalItems,
    nextCursor,
  } = isObject(pagination) ? pagination : ({} as JsonObject);
  const totalCount = typeof total === "number" ? total : undefined;
  const next = typeof nextCursor === "string" && nextCursor !== "" ? nextCursor : undefined;
  if (next !== undefined && next === cursor) throw samePage();
  const end = skip + data.length;
  const seemsCut = totalCount === undefined ? cursor === undefined && data.length >= limit : end < totalCount;
  const hasMore = data.length > 0 && (next !== undefined || seemsCut);
  return { data, pagination: { totalCount, limit, skip }, next_skip: hasMore ? end : undefined, cursor: next };
}

export async function inventoryItem(services: Services, id: string): Promise<JsonObject> {
  const [item] = (await inventoryPage(services, { filters: { id__in: [id] }, limit: 1, skip: 0 })).data;
  if (!item) throw new ServiceError("not_found", `SentinelOne has no inventory item ${id}.`);
  return item;
}

/** Trims items to a preset or to some names. Each kind of asset has its own fields, so an absent one is only remarked on. */
export function trimmed(items: JsonObject[], asked: string[], remark: (text: string) => void): JsonObject[] {
  if (asked.includes("ALL")) return items;
  const present = new Set(items.flatMap((item) => Object.keys(item)));
  for (const name of asked.filter((name) => items.length > 0 && !FIELD_PRESETS.has(name) && !present.has(name)))
    remark(`No item here has the field "${name}".${didYouMean(name, [...present, ...FIELD_PRESETS.keys()])}`);
  const names = ["id", ...asked.flatMap((name) => FIELD_PRESETS.get(name) ?? name)].filter((name) => present.has(name));
  return items.map((item) => Object.fromEntries(names.flatMap((name) => (name in item ? [[name, item[name]]] : []))));
}
