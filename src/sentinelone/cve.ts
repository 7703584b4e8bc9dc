// The CVE service's replies are passed on as they are.
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { ServiceError } from "./errors.ts";
import { type Services, segment } from "./service.ts";

async function lookUp(services: Services, path: string, what: string): Promise<JsonObject> {
  const reply = await services.cve({ path });
  // It answers an unknown name with a 404, a null or an empty object.
  const body = reply.status === 404 ? {} : (reply.body() ?? {});
  if (!isObject(body)) return { results: body };
  if (Object.keys(body).length === 0) throw new ServiceError("not_found", `The CVE service has nothing on ${what}.`);
  return body;
}

export function cveRecord(services: Services, text: string): Promise<JsonObject> {
  const id = text.trim().toUpperCase();
  if (!/^CVE-\d{4}-\d{4,19}$/.test(id)) throw new InputError("The id must look like CVE-2024-3094.");
  return lookUp(services, `/cve/${id}`, id);
}

/** With no product, the vendor's products. */
export function vendorRecords(services: Services, vendor: string, product?: string): Promise<JsonObject> {
  const name = segment(vendor, "vendor");
  return product
    ? lookUp(services, `/search/${name}/${segment(product, "product")}`, `${vendor} ${product}`)
    : lookUp(services, `/browse/${name}`, vendor);
}

export async function databaseStatus(services: Services): Promise<JsonObject> {
  return (await services.cve({ path: "/dbInfo" })).object();
}
