// Containers and what belongs to them. A record outside the caller's scope looks like one that does not exist.
import type { Query } from "../platform/http.ts";
import { unlessStatus } from "./answer.ts";
import type { Fields, Page, Row, SoarClient } from "./client.ts";
import { where } from "./filters.ts";
import { missing } from "./find.ts";

export const SCOPED_TYPES = [
  "container",
  "artifact",
  "note",
  "container_comment",
  "playbook_run",
  "action_run",
  "app_run",
] as const;
export type ScopedType = (typeof SCOPED_TYPES)[number];

const IDS_PER_REQUEST = 200;

export function isInScope({ scope }: SoarClient, { label, severity }: Fields): boolean {
  return scope.allows({ label: String(label ?? ""), severity: String(severity ?? "") });
}

export async function readScoped(soar: SoarClient, type: ScopedType, id: number, query?: Query): Promise<Row> {
  const row = await soar.get(`${type}/${id}`, query).catch(unlessStatus(404));
  const [allowed] = row ? await withinScope(soar, type, [row]) : [];
  if (!allowed) throw missing(type.replace("_", " "), id);
  return allowed;
}

export function scopeFilters({ scope }: SoarClient, type: ScopedType): Query {
  const path = type === "container" ? "" : "container__";
  return where({ [`${path}label__in`]: scope.labels, [`${path}severity__in`]: scope.severities });
}

/** SOAR filters, so that counts and pages are right. Each row is checked too, since a release may ignore a filter. */
export async function pageScoped(
  soar: SoarClient,
  type: ScopedType,
  query: Query,
  size: number,
  page = 0,
): Promise<Page> {
  const found = await soar.page(type, { ...query, ...scopeFilters(soar, type) }, size, page);
  return narrowed(found, await withinScope(soar, type, found.rows));
}

/** If SOAR gave rows that it should have left out, its count holds them too. */
export function narrowed(found: Page, rows: Row[]): Page {
  return { count: rows.length === found.rows.length ? found.count : rows.length, rows };
}

async function withinScope(soar: SoarClient, type: ScopedType, rows: Row[]): Promise<Row[]> {
  // Asked even with no limit, since the scope notes the labels that a call touches, for its approvers.
  if (type === "container") return rows.filter((row) => isInScope(soar, row));
  if (!soar.scope.isLimited) return rows;
  const ids = [...new Set(rows.map(({ container }) => container))].filter((id) => typeof id === "number");
  const allowed = new Set<unknown>();
  for (let at = 0; at < ids.length; at += IDS_PER_REQUEST) {
    const containers = await soar.all("container", where({ id__in: ids.slice(at, at + IDS_PER_REQUEST) }));
    for (const container of containers) if (isInScope(soar, container)) allowed.add(container.id);
  }
  return rows.filter(({ container }) => allowed.has(container));
}
