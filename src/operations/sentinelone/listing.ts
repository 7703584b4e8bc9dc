// Listing and searching, which are one request to the console.

import * as z from "zod";
import type { Operation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { translateFilters } from "../../sentinelone/filters.ts";
import { fitted } from "../../sentinelone/fit.ts";
import type { Kind } from "../../sentinelone/kinds.ts";
import { EDGES, paged } from "../../sentinelone/paging.ts";
import { type Page, searchRecords } from "../../sentinelone/records.ts";
import { parseSelection } from "../../sentinelone/selection.ts";
import { recordFilters } from "../../sentinelone/short-filters.ts";
import { withVerdicts } from "../../sentinelone/statuses.ts";
import { pageText, paging } from "./pages.ts";
import { since, until, where } from "./shell-fields.ts";
import { defineTool, jsonIn, names, namesIn } from "./tool.ts";

const FILTER_SYNTAX =
  "Up to 50 of {fieldId, filterType, isNegated?}, all of which must hold. filterType string_equals, boolean_equals or " +
  "long_equals takes value; string_in, boolean_in, long_in, fulltext or fulltext_in takes values; long_range or " +
  "datetime_range (epoch ms, ISO 8601 or an age such as 24h) takes start and/or end, and startInclusive, endInclusive. " +
  'Example: [{"fieldId":"severity","filterType":"string_in","values":["CRITICAL","HIGH"]}].';

export function listingTool(kind: Kind, verb: "list" | "search"): Operation {
  const { singular, plural, views } = kind;
  const usual = [...parseSelection(kind.listFields).keys()].join(", ");
  const shape = {
    filters: z
      .union([z.array(z.looseObject({})), z.string()])
      .optional()
      .describe(`${FILTER_SYNTAX} fieldId: ${kind.filterFields}.`),
    ...paging,
    view_type: z
      .enum(views ?? [])
      .default("ALL")
      .describe("Which of the console's views."),
    fields: names
      .optional()
      .describe(
        `Return only these, such as ["name","asset { name }"]: ${verb === "list" ? `as in search_${plural}` : usual}.`,
      ),
    where,
    since,
    until,
  };
  const absent = [verb === "list" && "filters", !views && "view_type"];
  const present = Object.entries(shape).filter(([field]) => !absent.includes(field));
  return defineTool({
    name: `${verb}_${plural}`,
    description:
      verb === "list"
        ? `List SentinelOne ${plural}, ${kind.newestFirst ? "newest first" : "in the console's order"}.`
        : `Find SentinelOne ${plural} by filters. To count them, pass first 1 and read totalCount. ` +
          `severity: CRITICAL, HIGH, MEDIUM, LOW. status: ${kind.statuses.join(", ")}. analystVerdict: TRUE_POSITIVE, FALSE_POSITIVE.`,
    input: z.object(Object.fromEntries(present) as typeof shape),
    shellFields: ["all", "where", "since", "until"],
    command: {
      words: `s1 ${singular} ${verb}`,
      examples:
        verb === "list"
          ? ["--since 24h", "--where severity=CRITICAL,HIGH --all --json"]
          : [`--filters '[{"fieldId":"status","filterType":"string_equals","value":"NEW"}]'`],
    },
    read(input, services, context): Promise<Page> {
      const given = jsonIn(input.filters, "filters") ?? [];
      if (!Array.isArray(given)) throw new InputError("filters: must be a list of objects.");
      const search = {
        filters: withVerdicts(translateFilters([...given, ...recordFilters(kind, input)]), kind, context.remark),
        remark: context.remark,
        viewType: input.view_type,
        fields: input.fields ? namesIn(input.fields, "fields") : undefined,
      };
      return paged(input, services, context, (own, page) => searchRecords(own, kind, { ...search, ...page }));
    },
    fit: (result) => fitted(result, EDGES),
    text: (page, style, { fields }) =>
      pageText(page, fields ? undefined : ["id", "severity", "status", "detectedAt", "asset.name", "name"], style),
  });
}
