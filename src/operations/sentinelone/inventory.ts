import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import type { Records } from "../../sentinelone/fit.ts";
import { fitted } from "../../sentinelone/fit.ts";
import {
  type InventoryPage,
  type InventorySearch,
  inventoryItem,
  inventoryPage,
  SURFACES,
  trimmed,
} from "../../sentinelone/inventory.ts";
import type { Services } from "../../sentinelone/service.ts";
import { typedTime } from "../../sentinelone/time.ts";
import { all, conditionOf, everyPage, since, until, where } from "./shell.ts";
import { defineTool, integer, jsonIn, names, namesIn, text } from "./tool.ts";
import { countText, recordsText, recordText } from "./views.ts";

const MAX_PAGE = 1000;
const SUFFIXES = { "=": "", "!=": "__nin", "~": "__contains" };

const fetchFields = (preset: string) =>
  names.default(preset).describe("MINIMAL, STANDARD, ALL, or field names such as ipAddress, osVersion, agent, tags.");

const paging = {
  limit: integer.min(1).max(MAX_PAGE).default(50).describe("Page size."),
  skip: integer.min(0).default(0).describe("The next_skip of the last page."),
  fetch_fields: fetchFields("MINIMAL"),
  all,
};

type Listing = InventorySearch & { fetch_fields: string | string[]; all?: boolean };

function fieldsIn(given: string | string[]): string[] {
  const fields = namesIn(given, "fetch_fields").flatMap((name) => name.match(/[^\s,]+/g) ?? []);
  if (fields.length === 0) throw new InputError("fetch_fields: name a preset or at least one field.");
  return fields;
}

async function readItems(input: Listing, services: Services, context: Context): Promise<InventoryPage> {
  const fields = fieldsIn(input.fetch_fields);
  const remarks = new Set<string>();
  const read = async (own: Services, skip = input.skip) => {
    const page = await inventoryPage(own, { ...input, skip, limit: input.all ? MAX_PAGE : input.limit });
    return { ...page, data: trimmed(page.data, fields, (remark) => remarks.add(remark)) };
  };
  const pager = {
    read,
    next: (page: InventoryPage) => page.next_skip,
    size: (page: InventoryPage) => page.data.length,
  };
  const pages = input.all ? await everyPage(services, context, pager) : [await read(services)];
  for (const remark of remarks) context.remark(remark);
  const { pagination } = pages[0] as InventoryPage;
  return { data: pages.flatMap(({ data }) => data), pagination, next_skip: pages.at(-1)?.next_skip };
}

const ITEMS: Records<InventoryPage> = {
  key: "data",
  resume: ({ pagination }, kept) => ({ next_skip: pagination.skip + kept, hint: "Pass next_skip as skip to go on." }),
};

function itemsText({ data, pagination, next_skip }: InventoryPage, style: Style): string {
  const next = next_skip === undefined ? undefined : `--skip ${next_skip}`;
  return recordsText(data, undefined, style, countText(data.length, pagination.totalCount, next));
}

function filtersOf(input: { filters?: unknown; where?: string[]; since?: string; until?: string }): JsonObject {
  const given = jsonIn(input.filters, "filters") ?? {};
  if (!isObject(given)) throw new InputError('filters: must be one object, such as {"name__contains":["laptop"]}.');
  const added = (input.where ?? [])
    .map(conditionOf)
    .map(({ field, operator, values }): [string, unknown] => [field + SUFFIXES[operator], values]);
  if (input.since !== undefined || input.until !== undefined) {
    const from = input.since === undefined ? 0 : typedTime(input.since, "--since");
    added.push(["lastActiveDt__between", { from, to: typedTime(input.until ?? "now", "--until") }]);
  }
  const filters = { ...given };
  for (const [key, value] of added) {
    if (key in filters) throw new InputError(`The inventory takes one ${key} filter. Put its values together.`);
    filters[key] = value;
  }
  return filters;
}

export const INVENTORY_TOOLS = [
  defineTool({
    name: "list_inventory_items",
    description:
      "List the assets that SentinelOne knows: endpoints, cloud resources, identities and discovered devices.",
    input: z.object({ ...paging, surface: z.enum(SURFACES).optional().describe("Only this kind.") }),
    shellFields: ["all"],
    command: { words: "s1 inventory list", examples: ["--surface ENDPOINT --all"] },
    read: readItems,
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
    read: (input, services, context) => readItems({ ...input, filters: filtersOf(input) }, services, context),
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
