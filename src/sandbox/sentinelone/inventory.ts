import { isObject, type JsonObject } from "../../platform/json.ts";
import type { SandboxRequest, SandboxResponse } from "../server.ts";

const PATH = /^\/web\/api\/v2\.1\/xdr\/assets(?:\/surface\/(endpoint|cloud|identity|network_discovery))?$/;

const lower = (value: unknown) => String(value).toLowerCase();
const timeOf = (value: unknown) => new Date(value as string | number).getTime();

export function answerInventory({ method, path, query }: SandboxRequest, body: unknown, assets: JsonObject[]) {
  const [matched, surface] = PATH.exec(path) ?? [];
  if (matched && method === "GET") {
    const shown = assets.filter(({ surfaces }) => !surface || lower(surfaces) === surface);
    return search(shown, { limit: Number(query.get("limit")), skip: Number(query.get("skip")) });
  }
  if (matched && !surface && method === "POST" && isObject(body) && isObject(body.filter))
    return search(assets, body.filter);
  return undefined;
}

function search(assets: JsonObject[], { limit, skip, ...filters }: JsonObject): SandboxResponse {
  const refused = (detail: string) => ({ status: 400, json: { errors: [{ title: "Validation Error", detail }] } });
  if (typeof limit !== "number" || typeof skip !== "number" || limit < 1 || limit > 1000 || skip < 0)
    return refused("limit must be from 1 to 1000, and skip 0 or more");
  let found = assets;
  for (const [key, wanted] of Object.entries(filters)) {
    const [field = "", operator = "in"] = key.split("__");
    const test = testOf(operator, wanted);
    if (!test || (assets.length > 0 && !assets.some((asset) => field in asset)))
      return refused(`${key}: unknown filter`);
    found = found.filter((asset) => test(asset[field]));
  }
  return { json: { data: found.slice(skip, skip + limit), pagination: { totalCount: found.length, limit, skip } } };
}

function testOf(operator: string, wanted: unknown): ((actual: unknown) => boolean) | undefined {
  if (operator === "between" && isObject(wanted))
    return (actual) => timeOf(actual) >= timeOf(wanted.from) && timeOf(actual) <= timeOf(wanted.to);
  if (!Array.isArray(wanted)) return undefined;
  if (operator === "contains") return (actual) => wanted.some((text) => lower(actual).includes(lower(text)));
  if (operator === "in" || operator === "nin") return (actual) => wanted.includes(actual) === (operator === "in");
  return undefined;
}
