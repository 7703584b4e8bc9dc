// Finding events and cases: by their own fields, or by what their artifacts hold.
import { looksLikeIndicator } from "../../languages/indicators.ts";
import { HttpError } from "../../platform/http.ts";
import { knownName, knownNames } from "../../soar/changes.ts";
import { pageOf, type SoarClient } from "../../soar/client.ts";
import { NEWEST_FIRST, where } from "../../soar/filters.ts";
import { containersHolding, type IndicatorSearch, MAX_ARTIFACTS } from "../../soar/indicator-search.ts";
import { pageScoped } from "../../soar/scoped.ts";
import { filter, query } from "../soar-fields.ts";
import { rowLines } from "../soar-text.ts";
import { type Found, lister } from "./define.ts";
import { period, periodConditions, statuses } from "./list-filters.ts";

const COLUMNS = "id name label status severity owner_name artifact_count create_time";
const MAX_NAMED = 10;

export const listContainers = lister({
  name: "soar_list_containers",
  example: "container list --status new,open --since 24h",
  description: "Find SOAR events and cases, newest first.",
  byDefault: true,
  untrusted: true,
  input: {
    query,
    indicator: filter.describe("Text in an artifact, such as an IP or hash."),
    label: filter.describe("Such as events."),
    status: statuses.describe("Such as new,open."),
    severity: filter.describe("Such as high."),
    owner: filter.describe("A user name."),
    tag: filter.describe("One of its tags."),
    ...period,
  },
  show: (rows, style) => rowLines(rows, rows[0]?.found_in ? `${COLUMNS} found_in` : COLUMNS, style),
  async list(soar, { query, indicator, label, status, severity, owner, tag, ...times }, size, page, { redact }) {
    const names = await knownNames(soar, "container_status", status);
    const conditions = {
      label,
      // `status__in` would want ids.
      ...(names.length > 1 ? { status__name__in: names } : { status: names[0] }),
      severity: await knownName(soar, "severity", severity),
      owner_name: owner,
      tags__contains: tag && [tag],
      ...periodConditions("create_time", times),
    };
    const withName = { ...conditions, name__icontains: query };
    if (indicator) return byIndicator(soar, { indicator, conditions: withName, redact }, size, page);
    const found = await pageScoped(soar, "container", { ...where(withName), ...NEWEST_FIRST }, size, page);
    if (!query || found.count > 0) return found;
    return { ...found, note: await whereElse(soar, { indicator: query, conditions, redact }) };
  },
});

async function byIndicator(soar: SoarClient, search: IndicatorSearch, size: number, page: number): Promise<Found> {
  const { rows, partial } = await containersHolding(soar, search);
  const found = pageOf(rows, size, page);
  if (partial) {
    const note = `Only the newest ${MAX_ARTIFACTS} artifacts that could match were searched, so older containers may hold it too. Narrow the search by label, since and until.`;
    return { ...found, partial, note };
  }
  if (rows.length > 0) return found;
  return { ...found, note: "None has it in an artifact's CEF fields, name, description or source identifier." };
}

/** Whoever searches names for an address wants to know of the artifacts that hold it. */
async function whereElse(soar: SoarClient, search: IndicatorSearch): Promise<string> {
  const found = looksLikeIndicator(search.indicator)
    ? await containersHolding(soar, search).catch((error) =>
        error instanceof HttpError ? undefined : Promise.reject(error),
      )
    : undefined;
  const ids = found?.rows.map(({ id }) => id) ?? [];
  if (ids.length === 0) return "No name holds this text. To search artifacts, give it as the indicator.";
  const named = ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? " and more" : "");
  return `No name holds this text, but artifacts do, in the container${ids.length > 1 ? "s" : ""} ${named}. To list them, give it as the indicator.`;
}
