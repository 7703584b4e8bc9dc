// The stand-in console's GraphQL endpoints. Each document is parsed, validated against its schema and then run.
import { buildSchema, type GraphQLSchema, graphql } from "graphql";
import { isObject, type JsonObject } from "../../platform/json.ts";
import type { SandboxResponse } from "../server.ts";
import { ANALYST, type ConsoleData, INCIDENT } from "./data.ts";
import { FILTER_FIELDS, type Filter, predicateOf } from "./filters.ts";
import { ALERT_SCHEMA, MISCONFIGURATION_SCHEMA, PURPLE_AI_SCHEMA, VULNERABILITY_SCHEMA } from "./schemas.ts";

type Sort = { by: string; order: "ASC" | "DESC" };
type Arguments = { first?: number; after?: string; filters?: Filter[]; viewType?: string; sort?: Sort } & JsonObject;

const ENDPOINTS = new Map<string, { source: string; built?: GraphQLSchema; root(data: ConsoleData): object }>([
  ["/web/api/v2.1/graphql", { source: PURPLE_AI_SCHEMA, root: () => ({ purpleLaunchQuery }) }],
  ["/web/api/v2.1/unifiedalerts/graphql", { source: ALERT_SCHEMA, root: alertRoot }],
  [
    "/web/api/v2.1/xspm/findings/misconfigurations/graphql",
    { source: MISCONFIGURATION_SCHEMA, root: (data) => recordRoot(data, "misconfiguration", "misconfigurations") },
  ],
  [
    "/web/api/v2.1/xspm/findings/vulnerabilities/graphql",
    { source: VULNERABILITY_SCHEMA, root: (data) => recordRoot(data, "vulnerability", "vulnerabilities") },
  ],
]);

export async function answerGraphql(
  path: string,
  body: unknown,
  data: ConsoleData,
): Promise<SandboxResponse | undefined> {
  const endpoint = ENDPOINTS.get(path);
  if (!endpoint) return undefined;
  if (!isObject(body) || typeof body.query !== "string" || !isObject(body.variables))
    return { status: 400, json: { errors: [{ message: "Send a query and its variables." }] } };
  endpoint.built ??= buildSchema(endpoint.source);
  const request = { source: body.query, variableValues: body.variables, rootValue: endpoint.root(data) };
  return { json: await graphql({ schema: endpoint.built, ...request }) };
}

function page(nodes: JsonObject[], { first = 10, after }: Arguments) {
  if (first < 1 || first > 100) throw new Error("first must be from 1 to 100");
  const all = nodes.map((node, at) => ({ node, cursor: Buffer.from(`cursor:${at}`).toString("base64") }));
  const start = all.findIndex(({ cursor }) => cursor === after) + 1;
  if (after && start === 0) throw new Error("The cursor is not valid");
  const edges = all.slice(start, start + first);
  const ends = { startCursor: edges[0]?.cursor, endCursor: edges.at(-1)?.cursor };
  const pageInfo = { hasNextPage: start + first < all.length, hasPreviousPage: start > 0, ...ends };
  return { edges, pageInfo, totalCount: all.length };
}

function find(records: JsonObject[], id: unknown): JsonObject {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(String(id)))
    throw new Error(`${id} could not be parsed into a UUID`);
  const found = records.find((record) => record.id === id);
  if (!found) throw new Error("Required value was null.");
  return found;
}

function isInView(record: JsonObject, view = "ALL"): boolean {
  if (view === "ENDPOINT") return record.storylineId !== undefined;
  return view === "ALL" || record.environment === view;
}

function sorted(records: JsonObject[], { by, order }: Sort): JsonObject[] {
  if (by !== "detectedAt") throw new Error(`Field ${by} does not exist or not supported for SORT API call`);
  return records.toSorted(
    (a, b) => (order === "ASC" ? 1 : -1) * (Date.parse(String(a[by])) - Date.parse(String(b[by]))),
  );
}

function notesOn({ id, detectedAt, severity }: JsonObject, singular: string): JsonObject[] {
  const note = { id: "note-1", [`${singular}Id`]: id, createdAt: detectedAt, author: ANALYST };
  return severity === "CRITICAL" || singular === "misconfiguration"
    ? [{ ...note, text: "The owner has been told." }]
    : [];
}

function historyOf({ detectedAt: createdAt, status }: JsonObject): JsonObject[] {
  const historyItemCreator = { __typename: "UserHistoryItemCreator", userId: ANALYST.userId, userType: "CONSOLE_USER" };
  return [
    { createdAt, eventType: "CREATION", eventText: "Created" },
    { createdAt, eventType: "STATUS", eventText: `Status set to ${status}`, historyItemCreator },
  ];
}

function recordRoot(data: ConsoleData, singular: string, plural: keyof typeof FILTER_FIELDS) {
  const named = (given: Arguments) => find(data[plural], given[`${singular}Id`]);
  return {
    [singular]: ({ id }: Arguments) => find(data[plural], id),
    [plural]: (given: Arguments) => {
      const tests = (given.filters ?? []).map((filter) => predicateOf(filter, FILTER_FIELDS[plural]));
      const inView = data[plural].filter((record) => isInView(record, given.viewType));
      const found = inView.filter((record) => tests.every((test) => test(record)));
      return page(given.sort ? sorted(found, given.sort) : found, given);
    },
    [`${singular}Notes`]: (given: Arguments) => page(notesOn(named(given), singular), given),
    [`${singular}History`]: (given: Arguments) => page(historyOf(named(given)), given),
  };
}

function alertRoot(data: ConsoleData) {
  return {
    // No order is promised, so a client that forgets to sort gets one that shows the mistake.
    ...recordRoot({ ...data, alerts: data.alerts.toReversed() }, "alert", "alerts"),
    alertNotes: ({ alertId }: Arguments) => ({ data: notesOn(find(data.alerts, alertId), "alert") }),
    aiInvestigations: ({ alertIds }: { alertIds: string[] }) =>
      alertIds
        .map((id) => find(data.alerts, id))
        .filter(({ severity }) => severity === "CRITICAL")
        .map(({ id, detectedAt }) => ({
          alertId: id,
          timestamp: detectedAt,
          status: "COMPLETED",
          verdict: "TRUE_POSITIVE",
          result: `## Summary\n${INCIDENT.file} ran on ${INCIDENT.host} and contacted ${INCIDENT.address}.`,
        })),
  };
}

function purpleLaunchQuery({ request }: { request: JsonObject & { inputContent: JsonObject } }) {
  const { tenantDetails, consoleDetails, inputContent } = request;
  const isComplete = tenantDetails
    ? JSON.stringify(tenantDetails) === JSON.stringify(inputContent.tenantDetails)
    : consoleDetails && inputContent.userDetails;
  if (!isComplete) throw new Error("The request does not say who is asking");
  const status = { state: "COMPLETED" };
  if (!String(inputContent.userInput).includes(INCIDENT.host)) {
    const message = `The sandbox's answers are canned. Ask about ${INCIDENT.host} to get a PowerQuery.`;
    return { status, resultType: "MESSAGE", result: { message } };
  }
  const query = `endpoint.name = '${INCIDENT.host}' | columns timestamp, event.type, src.process.name`;
  return { status, resultType: "POWER_QUERY", result: { powerQuery: { query, viewSelector: "EDR" } } };
}
