// A Data Lake query: submitted, polled until it is done, and deleted whatever happens.
import { InputError } from "../platform/errors.ts";
import { isObject, type JsonObject, objectsIn } from "../platform/json.ts";
import { ServiceError } from "./errors.ts";
import { type Reply, reasonIn } from "./reply.ts";
import { type Services, segment } from "./service.ts";

const PATH = "/sdl/v2/api/queries";
/** Routes a request to the server that holds the query. */
const FORWARD_TAG = "x-dataset-query-forward-tag";
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1000;
/** How long cleaning up may outlast a deadline or a cancellation. */
const GRACE_MS = 5000;

export interface Table {
  matchCount: unknown;
  columns: { name: string; type: unknown }[];
  /** By column name, which lets redaction see what each value is. */
  rows: JsonObject[];
  /** The rows are not the whole answer, and `warnings` says why. */
  partial: boolean;
  warnings: string[];
}

export interface PowerQuery {
  query: string;
  start: number;
  end: number;
  onStep(done: number, total: number): void;
}

export async function powerQuery(services: Services, { query, start, end, onStep }: PowerQuery): Promise<Table> {
  if (end <= start) throw new InputError("The end of the time range must be after its start.");
  const json = {
    startTime: String(start),
    endTime: String(end),
    queryType: "PQ",
    queryPriority: "LOW",
    pq: { query, resultType: "TABLE", frequency: "LOW" },
    tenant: true,
    accountIds: [],
    queryOrigin: "ai_purple_mcp",
  };
  const run = new Run(services, await submit(services, json));
  const table = await run.finish(onStep).catch(async (error) => {
    await run.delete();
    throw error;
  });
  if (!(await run.delete())) table.warnings.push("The query could not be deleted from the console.");
  return table;
}

/** Only this reply names the query, so giving up on it at once would leave a query that nobody can delete. */
async function submit(services: Services, json: JsonObject): Promise<Reply> {
  const later = new AbortController();
  const startGrace = () => setTimeout(() => later.abort(), GRACE_MS).unref();
  if (services.signal.aborted) later.abort();
  services.signal.addEventListener("abort", startGrace);
  try {
    return await services.console({ method: "POST", path: PATH, json, repeatsIfThrottled: true, signal: later.signal });
  } finally {
    services.signal.removeEventListener("abort", startGrace);
  }
}

class Run {
  private readonly path: string;
  private status: JsonObject = {};
  private tag?: string;
  /** The latest data that had rows. */
  private withRows?: JsonObject;

  constructor(
    private readonly services: Services,
    submitted: Reply,
  ) {
    this.take(submitted);
    if (typeof this.status.id !== "string") throw this.failure() ?? submitted.malformed();
    this.path = `${PATH}/${segment(this.status.id, "The query's id")}`;
  }

  async finish(onStep: PowerQuery["onStep"]): Promise<Table> {
    try {
      let hadRowsEarlier = false;
      for (let pause = FIRST_PAUSE_MS; !this.isDone(); pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        onStep(this.done, this.total);
        hadRowsEarlier = this.withRows !== undefined;
        await this.services.pause(pause);
        await this.poll(this.done);
      }
      // A reply may hold all the rows so far, or only those since the last step seen. From step 0 the two agree.
      if (hadRowsEarlier) await this.poll(0);
      const data = isObject(this.status.data) ? this.status.data : undefined;
      if (!this.isDone() || (this.withRows && !data))
        throw new ServiceError("upstream_error", "SentinelOne did not send the final rows.");
      return tableOf(data ?? {});
    } catch (error) {
      if (!(error instanceof ServiceError) || !this.withRows) throw error;
      return tableOf(this.withRows, `Stopped at step ${this.done} of ${this.total}. ${error.message}`);
    }
  }

  /** Whether the query is gone. */
  delete(): Promise<boolean> {
    const request = { path: this.path, headers: this.headers, isRead: true, signal: AbortSignal.timeout(GRACE_MS) };
    return this.services.console({ method: "DELETE", ...request }).then(
      ({ status }) => status < 300 || status === 404,
      () => false,
    );
  }

  private get done(): number {
    return Number(this.status.stepsCompleted);
  }

  private get total(): number {
    return Number(this.status.totalSteps ?? this.status.stepsTotal);
  }

  private get headers(): Record<string, string> {
    return this.tag ? { [FORWARD_TAG]: this.tag } : {};
  }

  private isDone(): boolean {
    const failure = this.failure();
    if (failure) throw failure;
    if (Number.isNaN(this.done + this.total))
      throw new ServiceError("upstream_error", "SentinelOne did not say how far the query has come.");
    return this.done >= this.total;
  }

  private failure(): ServiceError | undefined {
    const { error } = this.status;
    return error ? new ServiceError("upstream_error", `The query failed: ${reasonIn(error)}`) : undefined;
  }

  private async poll(lastStepSeen: number): Promise<void> {
    if (!this.tag) throw new ServiceError("upstream_error", "SentinelOne gave the query no forward tag to poll with.");
    this.take(await this.services.console({ path: this.path, query: { lastStepSeen }, headers: this.headers }));
  }

  private take(reply: Reply): void {
    this.status = reply.object();
    this.tag = reply.header(FORWARD_TAG) ?? this.tag;
    const { data } = this.status;
    if (isObject(data) && rowsOf(data).length > 0) this.withRows = data;
  }
}

function rowsOf({ values }: JsonObject): unknown[][] {
  return Array.isArray(values) ? values.filter(Array.isArray) : [];
}

function tableOf(data: JsonObject, interruption?: string): Table {
  const gaps = [
    interruption,
    data.partialResultsDueToTimeLimit && "The Data Lake reached its time limit. Narrow the time range.",
    Number(data.omittedEvents) > 0 && `The Data Lake left out ${data.omittedEvents} events. Filter or group more.`,
    Number(data.discardedArrayItems) > 0 && `The Data Lake discarded ${data.discardedArrayItems} array items.`,
  ].filter((gap) => typeof gap === "string");
  const columns = objectsIn(data.columns).map(({ name, cellType, type }) => ({
    name: String(name),
    type: cellType ?? type,
  }));
  return {
    matchCount: data.matchCount ?? 0,
    columns,
    rows: rowsOf(data).map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at] ?? undefined]))),
    partial: gaps.length > 0,
    warnings: [...gaps, ...[data.warnings ?? []].flat().map(reasonIn)],
  };
}
