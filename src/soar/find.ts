// From an id or a name to the one record that has it.
import { InputError } from "../platform/errors.ts";
import type { Query } from "../platform/http.ts";
import { isObject } from "../platform/json.ts";
import { shorten } from "../platform/text.ts";
import { unlessStatus } from "./answer.ts";
import type { Row, SoarClient } from "./client.ts";
import { PRETTY, where, whereNot } from "./filters.ts";

interface Kind {
  noun: string;
  nameField?: string;
  /** The filter that picks a repository, for what is named as `repo/name`. */
  repositoryField?: string;
  /** What every listing of the kind needs. */
  query?: Query;
  /** Judges the rows here, where no filter is known to work on every release. */
  isCurrent?(row: Row): boolean;
}

const NOT_SUPERSEDED = whereNot({ disabled: true });

/** SOAR also lists the apps that it only offers, and keeps the record of one that was uninstalled. */
function isInstalled({ install_status, disabled }: Row): boolean {
  return disabled !== true && !/^(staged|uninstalled)$/i.test(String(install_status));
}

export const KINDS = {
  app: { noun: "app", isCurrent: isInstalled },
  asset: { noun: "asset" },
  custom_function: { noun: "custom function", repositoryField: "scm_id", query: NOT_SUPERSEDED },
  decided_list: { noun: "custom list" },
  ph_user: { noun: "user", nameField: "username", query: { include_automation: "" } },
  playbook: { noun: "playbook", repositoryField: "scm", query: { ...NOT_SUPERSEDED, ...PRETTY } },
  role: { noun: "role" },
  scm: { noun: "repository" },
  workbook_template: { noun: "workbook" },
} satisfies Record<string, Kind>;

export type Named = keyof typeof KINDS;

const MAX_CANDIDATES = 15;

export class NotFoundError extends InputError {}

export function missing(noun: string, id: number | string): NotFoundError {
  return new NotFoundError(`There is no ${noun} ${id}. Check the id, or list them to find it.`);
}

/** The whole record. Digits are an id, taken as it is; a name means the current revision, and is never guessed at. */
export function findOne(soar: SoarClient, type: Named, reference: string | number): Promise<Row> {
  return find(soar, type, reference);
}

export interface Reading {
  remark(text: string): void;
}

/** Also takes a part of a name that only one record has, and says so. Never for what will be changed or run. */
export function findToRead(soar: SoarClient, type: Named, reference: string | number, reading: Reading): Promise<Row> {
  return find(soar, type, reference, reading);
}

async function find(soar: SoarClient, type: Named, reference: string | number, reading?: Reading): Promise<Row> {
  const text = String(reference).trim();
  const listed = /^\d+$/.test(text) ? undefined : await named(soar, type, text, reading);
  const id = listed?.id ?? text;
  // Repositories are only known to be listed, and their list leaves nothing out.
  const row =
    type === "scm"
      ? (listed ?? (await soar.all(type)).find((repository) => repository.id === Number(id)))
      : await soar.get(`${type}/${id}`, type === "playbook" ? PRETTY : {}).catch(unlessStatus(404));
  if (!row) throw missing(KINDS[type].noun, id);
  return row;
}

/** Every record of a kind that is not superseded, staged or uninstalled. */
export async function listCurrent(soar: SoarClient, type: Named, filters: Query = {}): Promise<Row[]> {
  const { query, isCurrent = () => true }: Kind = KINDS[type];
  const rows = (await soar.all(type, { ...query, ...filters })).filter(isCurrent);
  return type === "playbook" ? newestRevisions(rows) : rows;
}

/** Each save of a playbook makes a new id, and a list may still hold the old ones. */
function newestRevisions(playbooks: Row[]): Row[] {
  return [...new Map(playbooks.map((row) => [`${row.scm}/${row.name}`, row])).values()];
}

async function named(soar: SoarClient, type: Named, text: string, reading?: Reading): Promise<Row> {
  const { noun, nameField = "name", repositoryField }: Kind = KINDS[type];
  const withName = (name: string, filters?: Query) =>
    listCurrent(soar, type, { ...where({ [`${nameField}__iexact`]: name }), ...filters });
  const [, folder, rest = text] = (repositoryField && /^([^/]+)\/(.+)$/s.exec(text)) || [];
  const [whole, repositories] = await Promise.all([
    withName(text),
    folder ? soar.all("scm", where({ name: folder })) : [],
  ]);
  const inRepository = repositories[0] && where({ [String(repositoryField)]: repositories[0].id });
  const within = inRepository ? await withName(rest, inRepository) : [];
  const alike = [...whole, ...within];
  const exact = [...whole.filter((row) => row[nameField] === text), ...within.filter((row) => row[nameField] === rest)];
  const [match, ...others] = exact.length > 0 ? exact : alike;
  if (match && others.length === 0) return match;

  const listed = (rows: Row[]) =>
    candidates(rows, (row) => [row._pretty_scm, row[nameField]].filter(Boolean).join("/"));
  if (match) {
    const how = repositoryField ? "Give repo/name or the id." : "Give the id.";
    throw new InputError(`More than one ${noun} is named "${text}": ${listed([match, ...others])}. ${how}`);
  }
  const withPart = (part: string, filters?: Query) =>
    listCurrent(soar, type, { ...where({ [`${nameField}__icontains`]: part }), ...filters });
  if (reading) {
    const [only, ...more] = await (inRepository ? withPart(rest, inRepository) : withPart(text));
    if (only && more.length === 0) {
      reading.remark(`"${text}" was taken as the ${noun} ${listed([only])}.`);
      return only;
    }
  }
  const near = await withPart(rest);
  const hint = near.length > 0 ? `Give one of these in full: ${listed(near)}.` : "List them to find its name.";
  throw new NotFoundError(`No ${noun} is named "${text}". ${hint}`);
}

function candidates(rows: Row[], nameOf: (row: Row) => string): string {
  const shown = rows
    .slice(0, MAX_CANDIDATES)
    .map((row) => `${shorten(nameOf(row), 200)} (id ${row.id}${row.draft_mode ? ", draft" : ""})`);
  return shown.join(", ") + (rows.length > shown.length ? ` and ${rows.length - shown.length} more` : "");
}

/** The one item whose name is the text or, failing that, holds it, ignoring case. For reads only. */
export function pickByName<Item>(items: Item[], nameOf: (item: Item) => string, text: string, noun: string): Item {
  const wanted = text.trim().toLowerCase();
  const exact = items.filter((item) => nameOf(item).toLowerCase() === wanted);
  const matches = exact.length > 0 ? exact : items.filter((item) => nameOf(item).toLowerCase().includes(wanted));
  if (matches.length === 1) return matches[0] as Item;
  const names = (matches.length > 0 ? matches : items).map(nameOf).join(", ") || "there are none";
  throw new InputError(
    `${matches.length > 0 ? "More than one" : "No"} ${noun} matches "${text}". Give one of these: ${shorten(names, 2000)}.`,
  );
}

/** Whether this release filters on a text field. One that it does not know may be refused, or ignored. */
export async function obeys(soar: SoarClient, type: string, field: string): Promise<boolean> {
  const none = await soar.page(type, where({ [field]: "soarctl: no such value" }), 1).catch(unlessStatus(400));
  return none?.count === 0;
}

export function actionsOf(soar: SoarClient, appId: number): Promise<Row[]> {
  return soar.all("app_action", where({ app: appId }));
}

/** An asset's app is an id, a name or an object, depending on the release. */
export function appReferenceOf({ app }: Row): string {
  return String((isObject(app) ? (app.id ?? app.name) : app) ?? "");
}

export async function appOf(soar: SoarClient, asset: Row): Promise<Row> {
  const reference = appReferenceOf(asset);
  if (!reference) throw new InputError(`The asset ${asset.name} has no app. Install its app, or choose another asset.`);
  const app = await findOne(soar, "app", reference);
  if (isInstalled(app)) return app;
  const again = (await listCurrent(soar, "app")).findLast(({ appid }) => appid && appid === app.appid);
  if (again) return again;
  throw new InputError(
    `${app.name}, the app of the asset ${asset.name}, is not installed. Install it, or choose another asset.`,
  );
}
