import { isObject, type JsonObject } from "../../platform/json.ts";
import type { SandboxRequest, SandboxResponse } from "../server.ts";

const PATH = /^\/web\/api\/v2\.1\/xdr\/assets(?:\/surface\/(endpoint|cloud|identity|networkDiscovery))?$/;
const MAX_SKIP = 1000;

const lower = (value: unknown) => String(value).toLowerCase();
const timeOf = (value: unknown) => new Date(value as string | number).getTime();

export function answerInventory({ method, path, query }: SandboxRequest, body: unknown, assets: JsonObject[]) {
  const [matched, surface] = PATH.exec(path) ?? [];
  if (matched && method === "GET") {
    const shown = assets.filter(({ surfaces }) => !surface || lower(surfaces).replace(" ", "") === lower(surface));
    const cursor = query.get("cursor") ?? undefined;
    return search(shown, { limit: Number(query.get("limit")), skip: Number(query.get("skip")), cursor });
  }
  if (matched && !surface && method === "POST" && isObject(body) && isObject(body.filter))
    return search(assets, body.filter);
  return undefined;
}

function search(assets: JsonObject[], { limit, skip = 0, cursor, ...filters }: JsonObject): SandboxResponse {
  const refused = (detail: string) => ({ status: 400, json: { errors: [{ title: "Validation Error", detail }] } });
  if (typeof limit !== "number" || limit < 1 || limit > 1000) return refused("limit must be from 1 to 1000");
  if (typeof skip !== "number" || skip < 0 || skip > MAX_SKIP) return refused("skip must be from 0 to 1000");
  const start = cursor === undefined ? skip : Number(/^after-(\d+)$/.exec(String(cursor))?.[1]) + skip;
  if (Number.isNaN(start)) return refused("cursor is not valid");
  let found = assets;
  for (const [key, wanted] of Object.entries(filters)) {
    const [field = "", operator = "in"] = key.split("__");
    const test = testOf(operator, wanted);
    if (!test || (assets.length > 0 && !assets.some((asset) => field in asset)))
      return refused(`${key}: unknown filter`);
    found = found.filter((asset) => test(asset[field]));
  }
  const end = start + limit;
  const pagination = { totalItems: found.length, nextCursor: end < found.length ? `after-${end}` : null };
  return { json: { data: found.slice(start, end), pagination } };
}

function testOf(operator: string, wanted: unknown): ((actual: unknown) => boolean) | undefined {
  if (operator === "between" && isObject(wanted))
    return (actual) => timeOf(actual) >= timeOf(wanted.from) && timeOf(actual) <= timeOf(wanted.to);
  if (!Array.isArray(wanted)) return undefined;
  if (operator === "contains") return (actual) => wanted.some((text) => lower(actual).includes(lower(text)));
  if (operator === "in" || operator === "nin") return (actual) => wanted.includes(actual) === (operator === "in");
  return undefined;
}
