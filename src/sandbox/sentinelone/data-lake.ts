// The stand-in Data Lake: the life of a query, and a small part of the PowerQuery language.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import { stringifyExact } from "../../sentinelone/json.ts";
import type { SandboxRequest, SandboxResponse } from "../server.ts";

const FORWARD_TAG = "x-dataset-query-forward-tag";
const STEPS = 2;
const UNDERSTOOD = "field = 'text' and field contains 'text', then | columns a, b and | limit n";

const epochText = z.string().regex(/^\d{1,13}$/);
const submission = z.strictObject({
  startTime: epochText,
  endTime: epochText,
  queryType: z.literal("PQ"),
  queryPriority: z.enum(["LOW", "HIGH"]),
  pq: z.strictObject({ query: z.string(), resultType: z.literal("TABLE"), frequency: z.enum(["LOW", "HIGH"]) }),
  tenant: z.boolean().optional(),
  accountIds: z.array(z.string()).optional(),
  queryOrigin: z.string().optional(),
});

interface Query {
  tenant: string;
  tag: string;
  step: number;
  table?: { columns: string[]; rows: JsonObject[] };
}

export class DataLake {
  private readonly queries = new Map<string, Query>();

  answer(request: SandboxRequest, body: unknown, tenant: string, events: JsonObject[]): SandboxResponse | undefined {
    const [matched, id] = /^\/sdl\/v2\/api\/queries(?:\/([\w-]+))?$/.exec(request.path) ?? [];
    if (!matched) return undefined;
    if (!id) return request.method === "POST" ? this.submit(body, tenant, events) : undefined;
    const query = this.queries.get(id);
    if (query?.tenant !== tenant || request.headers[FORWARD_TAG] !== query.tag)
      return { status: 404, json: { message: "No such query on the server that this forward tag names." } };
    if (request.method === "DELETE") {
      this.queries.delete(id);
      return { status: 204 };
    }
    if (request.method !== "GET" || !/^\d+$/.test(request.query.get("lastStepSeen") ?? "")) return undefined;
    query.step = Math.min(STEPS, query.step + 1);
    return statusOf(id, query);
  }

  private submit(body: unknown, tenant: string, events: JsonObject[]): SandboxResponse {
    const { data, error } = submission.safeParse(body);
    if (error) return { status: 400, json: { message: z.prettifyError(error) } };
    const milliseconds = ({ timestamp }: JsonObject) => Number((timestamp as bigint) / 1_000_000n);
    const inRange = events.filter(
      (event) => milliseconds(event) >= +data.startTime && milliseconds(event) < +data.endTime,
    );
    const query = { tenant, tag: randomUUID(), step: 0, table: evaluate(data.pq.query, inRange) };
    const id = randomUUID();
    this.queries.set(id, query);
    return statusOf(id, query);
  }
}

/** Each reply holds all the rows found so far. */
function statusOf(id: string, { tag, step, table }: Query): SandboxResponse {
  const data = table && {
    matchCount: table.rows.length,
    columns: table.columns.map((name) => ({ name, cellType: name === "timestamp" ? "TIMESTAMP" : "STRING" })),
    values: table.rows
      .slice(0, Math.ceil((table.rows.length * step) / STEPS))
      .map((row) => table.columns.map((name) => row[name] ?? null)),
    warnings: [],
  };
  const error = table ? null : { message: `The sandbox understands only ${UNDERSTOOD}.` };
  return {
    headers: { "content-type": "application/json", [FORWARD_TAG]: tag },
    body: stringifyExact({ id, stepsCompleted: step, totalSteps: STEPS, error, data: step > 0 ? data : null }),
  };
}

function evaluate(query: string, events: JsonObject[]): Query["table"] {
  const [filter = "", ...stages] = query.split("|").map((part) => part.trim());
  let rows = events;
  let columns = ["timestamp", "endpoint.name", "event.type", "src.process.name"];
  for (const condition of filter === "" ? [] : filter.split(/ and /i)) {
    const [, field = "", operator, , text] = /^([\w.]+) ?(==?| contains) ?(['"])(.*)\3$/.exec(condition.trim()) ?? [];
    if (text === undefined) return undefined;
    rows = rows.filter((row) =>
      operator === " contains" ? String(row[field] ?? "").includes(text) : row[field] === text,
    );
  }
  for (const stage of stages) {
    const [, names, limit] = /^(?:columns ([\w., ]+)|limit (\d+))$/.exec(stage) ?? [];
    if (names) columns = names.split(",").map((name) => name.trim());
    else if (limit) rows = rows.slice(0, Number(limit));
    else return undefined;
  }
  return { columns, rows };
}
