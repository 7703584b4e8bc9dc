import type { HttpRequest } from "../platform/http.ts";
import { isObject, type JsonObject, objectsIn } from "../platform/json.ts";
import { didYouMean } from "../platform/text.ts";
import { ServiceError } from "./errors.ts";
import type { Services } from "./service.ts";

const PATH = "/web/api/v2.1/xdr/assets";

export const SURFACES = ["ENDPOINT", "CLOUD", "IDENTITY", "NETWORK_DISCOVERY"] as const;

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

export async function inventoryPage(services: Services, search: InventorySearch): Promise<InventoryPage> {
  const { limit, skip, filters, surface } = search;
  const request: HttpRequest = filters
    ? { method: "POST", path: PATH, json: { filter: { ...filters, limit, skip } }, isRead: true }
    : { path: surface ? `${PATH}/surface/${surface.toLowerCase()}` : PATH, query: { limit, skip } };
  const reply = await services.console(request);
  const { data, pagination } = reply.object();
  if (!Array.isArray(data)) throw reply.malformed();
  const total = isObject(pagination) ? (pagination.totalCount ?? pagination.totalItems) : undefined;
  const totalCount = typeof total === "number" ? total : undefined;
  const end = skip + data.length;
  const hasMore = data.length > 0 && (totalCount === undefined ? data.length >= limit : end < totalCount);
  return { data: objectsIn(data), pagination: { totalCount, limit, skip }, next_skip: hasMore ? end : undefined };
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
