import { isObject } from "../platform/json.ts";
import type { Row, SoarClient } from "./client.ts";
import { appOf } from "./find.ts";

/**
 * SOAR returns an asset's passwords readable, under any name that its app chose, so the gate cannot know them all.
 * The app says which they are. If it cannot be read, no text is shown.
 */
export async function withoutPasswords(soar: SoarClient, asset: Row, mask: string): Promise<Row> {
  if (!isObject(asset.configuration)) return asset;
  const declared = (await appOf(soar, asset).catch(() => undefined))?.configuration;
  const isSecret = (key: string, value: unknown) =>
    isObject(declared) ? isObject(declared[key]) && declared[key].data_type === "password" : typeof value === "string";
  const entries = Object.entries(asset.configuration).map(([key, value]) => [key, isSecret(key, value) ? mask : value]);
  return { ...asset, configuration: Object.fromEntries(entries) };
}
