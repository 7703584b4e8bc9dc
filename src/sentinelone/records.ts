// Reading alerts, misconfigurations and vulnerabilities, with their notes and history.
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject, objectsIn } from "../platform/json.ts";
import { ServiceError } from "./errors.ts";
import { graphql, SchemaError } from "./graphql.ts";
import { ALERTS, type Kind } from "./kinds.ts";
import { choose, parseSelection, printSelection, type Selection } from "./selection.ts";
import type { Services } from "./service.ts";

const MAX_FIELDS = 50;
const MAX_FIELD_CHARACTERS = 8192;

export interface Page {
  edges: { node: JsonObject; cursor?: string }[];
  pageInfo: { hasNextPage: boolean; endCursor?: string };
  totalCount?: number;
  /** The `after` of the next page, if there is one. */
  next_after?: string;
}

export interface Paging {
  first?: number;
  after?: string;
}

export interface Search extends Paging {
  filters?: JsonObject[];
  viewType?: string;
  fields?: string[];
  remark(text: string): void;
}

/** Each argument's GraphQL type and value. */
type Arguments = Record<string, [type: string, value: unknown]>;

/** `inline` is an argument whose type has no known name. */
async function ask(
  services: Services,
  { path }: Kind,
  root: string,
  all: Arguments,
  selection: string,
  inline?: string,
) {
  const given = Object.entries(all).filter(([, [, value]]) => value !== undefined);
  const declared = given.map(([name, [type]]) => `$${name}: ${type}`).join(", ");
  const passed = [...given.map(([name]) => `${name}: $${name}`), inline ?? []].flat().join(", ");
  const query = `query ${root}(${declared}) { ${root}(${passed}) { ${selection} } }`;
  const variables = Object.fromEntries(given.map(([name, [, value]]) => [name, value]));
  return (await graphql(services, { path, query, variables }))[root];
}

function pageOf(nodeFields: string): string {
  return `edges { node { ${nodeFields} } cursor } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } totalCount`;
}

function asPage(found: JsonObject): Page {
  const { edges, pageInfo } = found;
  const hasEdges = Array.isArray(edges) && edges.every((edge) => isObject(edge) && isObject(edge.node));
  if (!hasEdges || !isObject(pageInfo) || (pageInfo.hasNextPage && typeof pageInfo.endCursor !== "string"))
    throw new ServiceError("upstream_error", "SentinelOne answered with something that is not a page of records.");
  const page = found as unknown as Page;
  return page.pageInfo.hasNextPage ? { ...page, next_after: page.pageInfo.endCursor } : page;
}

/** The console says "no such record" with a null or with an error. Callers get one answer for both. */
async function existing(what: string, asking: Promise<unknown>): Promise<JsonObject> {
  const found = await asking.catch((error) => {
    if (!(error instanceof ServiceError && error.message.includes("Required value was null"))) throw error;
  });
  if (!isObject(found)) throw new ServiceError("not_found", `SentinelOne has no ${what}.`);
  return found;
}

/** Older consoles lack `dataSources` and views. Asking again without a view other than ALL would widen the result. */
async function withOlderSchema(
  fields: Selection,
  viewType: string | undefined,
  attempt: (fields: string, viewType?: string) => Promise<unknown>,
): Promise<unknown> {
  try {
    return await attempt(printSelection(fields), viewType);
  } catch (error) {
    if (!(error instanceof SchemaError)) throw error;
    const lacksViews = viewType !== undefined && /viewType/i.test(error.message);
    const lacksSources = fields.has("dataSources") && error.message.includes("dataSources");
    if (lacksViews && viewType !== "ALL")
      throw new InputError(`view_type: this console has no view ${viewType}. Leave it out, or choose another.`);
    if (!lacksViews && !lacksSources) throw error;
    const fewer = new Map([...fields].filter(([name]) => !(lacksSources && name === "dataSources")));
    return withOlderSchema(fewer, lacksViews ? undefined : viewType, attempt);
  }
}

function listSelection(kind: Kind, fields: string[] | undefined): Selection {
  const usual = parseSelection(kind.listFields);
  if (!fields) return usual;
  if (fields.length > MAX_FIELDS || fields.join("").length > MAX_FIELD_CHARACTERS)
    throw new InputError(`fields: give at most ${MAX_FIELDS}, of ${MAX_FIELD_CHARACTERS} characters in all.`);
  const every = parseSelection(`${kind.listFields} ${kind.detailFields}`);
  const known = new Map([...every].filter(([name]) => usual.has(name)));
  return choose(parseSelection(fields.join(" ")), known, usual);
}

export function getRecord(services: Services, kind: Kind, id: string): Promise<JsonObject> {
  const asking = withOlderSchema(parseSelection(kind.detailFields), undefined, (fields) =>
    ask(services, kind, kind.singular, { id: ["ID!", id] }, fields),
  );
  return existing(`${kind.singular} ${id}`, asking);
}

export async function searchRecords(services: Services, kind: Kind, search: Search): Promise<Page> {
  const { filters, first, after } = search;
  const asking = withOlderSchema(listSelection(kind, search.fields), search.viewType, (fields, viewType) => {
    const given: Arguments = {
      filters: ["[FilterInput!]", filters?.length ? filters : undefined],
      first: ["Int!", first],
      after: ["String", after],
      viewType: ["ViewType", viewType],
    };
    const list = (order?: string) => ask(services, kind, kind.plural, given, pageOf(fields), order);
    return list(kind.newestFirst).catch((error) => {
      if (!(kind.newestFirst && error instanceof SchemaError && /sort/i.test(error.message))) throw error;
      search.remark(`This console cannot sort ${kind.plural}, so the newest may not be first.`);
      return list();
    });
  });
  return asPage(await existing(kind.plural, asking));
}

function askAbout(services: Services, kind: Kind, id: string, part: string, paging: Paging, selection: string) {
  const given: Arguments = {
    [`${kind.singular}Id`]: ["ID!", id],
    first: ["Int!", paging.first],
    after: ["String", paging.after],
  };
  return existing(`${kind.singular} ${id}`, ask(services, kind, kind.singular + part, given, selection));
}

export async function notesPage(services: Services, kind: Kind, id: string, paging: Paging): Promise<Page> {
  return asPage(await askAbout(services, kind, id, "Notes", paging, pageOf(kind.noteFields)));
}

export async function historyPage(services: Services, kind: Kind, id: string, paging: Paging): Promise<Page> {
  return asPage(await askAbout(services, kind, id, "History", paging, pageOf(kind.historyFields)));
}

export async function allNotes(services: Services, kind: Kind, id: string): Promise<{ data: JsonObject[] }> {
  const notes = await askAbout(services, kind, id, "Notes", {}, `data { ${kind.noteFields} }`);
  if (!Array.isArray(notes.data ?? []))
    throw new ServiceError("upstream_error", "SentinelOne answered with something that is not a list of notes.");
  return { data: objectsIn(notes.data) };
}

export function investigationReport(services: Services, alertId: string): Promise<JsonObject> {
  const fields = "alertId result status verdict timestamp purpleAiStatus investigationStep";
  const asking = ask(services, ALERTS, "aiInvestigations", { alertIds: ["[ID!]!", [alertId]] }, fields);
  const first = asking.then((reports) => (Array.isArray(reports) ? reports[0] : undefined));
  return existing(`investigation report for alert ${alertId}`, first);
}
