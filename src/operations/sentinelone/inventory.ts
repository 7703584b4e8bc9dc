import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import type { JsonObject } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { fitted } from "../../sentinelone/fit.ts";
import {
  type InventoryPage,
  inventoryItem,
  MAX_INVENTORY_PAGE,
  SURFACES,
  trimmed,
} from "../../sentinelone/inventory.ts";
import { ITEMS, MAX_RECORDS, pagedInventory } from "../../sentinelone/paging.ts";
import { inventoryFilters } from "../../sentinelone/short-filters.ts";
import { all, since, until, where } from "./shell-fields.ts";
import { defineTool, integer, jsonIn, names, namesIn, text } from "./tool.ts";
import { countText, recordsText, recordText } from "./views.ts";

const fetchFields = (preset: string) =>
  names.default(preset).describe("MINIMAL, STANDARD, ALL, or field names such as ipAddress, osVersion, agent, tags.");

const paging = {
  limit: integer.min(1).max(MAX_INVENTORY_PAGE).default(50).describe("Page size."),
  skip: integer.min(0).max(MAX_RECORDS).default(0).describe("The next_skip of the last page."),
  fetch_fields: fetchFields("MINIMAL"),
  all,
};

function fieldsIn(given: string | string[]): string[] {
  const fields = namesIn(given, "fetch_fields").flatMap((name) => name.match(/[^\s,]+/g) ?? []);
  if (fields.length === 0) throw new InputError("fetch_fields: name a preset or at least one field.");
  return fields;
}

function itemsText({ data, pagination, next_skip }: InventoryPage, style: Style): string {
  const next = next_skip === undefined ? undefined : `--skip ${next_skip}`;
  return recordsText(data, undefined, style, countText(data.length, pagination.totalCount, next));
}

export const INVENTORY_TOOLS = [
  defineTool({
    name: "list_inventory_items",
    description:
      "List the assets that SentinelOne knows: endpoints, cloud resources, identities and discovered devices.",
    input: z.object({ ...paging, surface: z.enum(SURFACES).optional().describe("Only this kind.") }),
    shellFields: ["all"],
    command: { words: "s1 inventory list", examples: ["--surface ENDPOINT --all"] },
    read: (input, services, context) => pagedInventory(input, fieldsIn(input.fetch_fields), services, context),
    fit: (result) => fitted(result, ITEMS),
    text: itemsText,
  }),
  defineTool({
    name: "search_inventory_items",
    description: "Find assets by filters.",
    input: z.object({
      filters: z
        .union([z.looseObject({}), z.string()])
        .optional()
        .describe(
          "One object, all of whose keys must hold: FIELD: [values], FIELD__contains: [texts], FIELD__nin: [values], " +
            "id__in: [ids], FIELD__between: {from, to} (ISO 8601 or epoch ms). Usual fields: name, resourceType, " +
            'assetStatus, category, infectionStatus, osName, cloudProvider, lastActiveDt. Example: {"name__contains":["laptop"]}.',
        ),
      ...paging,
      where,
      since,
      until,
    }),
    shellFields: ["all", "where", "since", "until"],
    command: { words: "s1 inventory search", examples: ["--where name~laptop --since 7d --fetch-fields STANDARD"] },
    read: (input, services, context) =>
      pagedInventory(
        { ...input, filters: inventoryFilters(jsonIn(input.filters, "filters") ?? {}, input) },
        fieldsIn(input.fetch_fields),
        services,
        context,
      ),
    fit: (result) => fitted(result, ITEMS),
    text: itemsText,
  }),
  defineTool({
    name: "get_inventory_item",
    description: "Get one asset.",
    input: z.object({ item_id: text, fetch_fields: fetchFields("ALL") }),
    command: { words: "s1 inventory get", positionals: ["item_id"], examples: ["asset-1"] },
    read: async ({ item_id, fetch_fields }, services, { remark }) =>
      trimmed([await inventoryItem(services, item_id)], fieldsIn(fetch_fields), remark)[0] as JsonObject,
    text: recordText,
  }),
];
