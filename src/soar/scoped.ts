// Containers and what belongs to them. A record outside the caller's scope looks like one that does not exist.
import { RefusedError } from "../platform/errors.ts";
import type { Query } from "../platform/http.ts";
import { unlessStatus } from "./answer.ts";
import { type Fields, type Page, pageOf, type Row, type SoarClient } from "./client.ts";
import { where } from "./filters.ts";
import { missing, obeys } from "./find.ts";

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

const containerPath = (type: ScopedType) => (type === "container" ? "" : "container__");

export function scopeFilters({ scope }: SoarClient, type: ScopedType): Query {
  const path = containerPath(type);
  return where({ [`${path}label__in`]: scope.labels, [`${path}severity__in`]: scope.severities });
}

/** SOAR filters if it can. A release may ignore or refuse the scope's filter, and then every row is read and judged here. */
export async function pageScoped(
  soar: SoarClient,
  type: ScopedType,
  query: Query,
  size: number,
  page = 0,
): Promise<Page> {
  const asking = soar.page(type, { ...query, ...scopeFilters(soar, type) }, size, page);
  const [found, isFiltered] = soar.scope.isLimited
    ? await Promise.all([asking.catch(unlessStatus(400)), obeys(soar, type, `${containerPath(type)}label`)])
    : [await asking, true];
  if (found && isFiltered && (await withinScope(soar, type, found.rows)).length === found.rows.length) return found;
  return pageOf(await withinScope(soar, type, await soar.all(type, query)), size, page);
}

async function withinScope(soar: SoarClient, type: ScopedType, rows: Row[]): Promise<Row[]> {
  // Asked even with no limit, since the scope notes the labels that a call touches, for its approvers.
  if (type === "container") return rows.filter((row) => isInScope(soar, row));
  if (!soar.scope.isLimited) return rows;
  const containers = await containersAmong(
    soar,
    rows.map(({ container }) => container),
  );
  const allowed = new Set<unknown>(containers.map(({ id }) => id));
  return rows.filter(({ container }) => allowed.has(container));
}

/** The containers with these ids that meet the query and are in scope. */
export async function containersAmong(soar: SoarClient, given: unknown[], query: Query = {}): Promise<Row[]> {
  const ids = [...new Set(given)].filter((id) => typeof id === "number");
  const found: Row[] = [];
  for (let at = 0; at < ids.length; at += IDS_PER_REQUEST) {
    const some = ids.slice(at, at + IDS_PER_REQUEST);
    const containers = await soar.all("container", { ...query, ...where({ id__in: some }) });
    found.push(...containers.filter((container) => some.includes(container.id) && isInScope(soar, container)));
  }
  return found;
}

export function assertInScope(soar: SoarClient, container: Fields): void {
  if (!isInScope(soar, container))
    throw new RefusedError(
      "That label or severity is outside what this caller may use. Do not try again; ask the operator.",
    );
}

/** Switching a playbook on or off reaches every container with one of its labels. */
export function assertMayActivate(soar: SoarClient, playbook: Row, cancelsRuns: boolean): void {
  const { labels, isLimited } = soar.scope;
  const reachesOthers = labels && [playbook.labels].flat().some((label) => !labels.includes(String(label)));
  if (reachesOthers || (cancelsRuns && isLimited))
    throw new RefusedError("That would change what runs on containers outside this caller's scope. Ask the operator.");
}
