// Splunk SOAR's REST API, for one call of one caller. Paths are relative to /rest.
import type { Config } from "../platform/config.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import {
  type FailureKind,
  HttpClient,
  HttpError,
  type HttpRequest,
  type HttpResponse,
  type Query,
} from "../platform/http.ts";
import { isObject } from "../platform/json.ts";
import { dataOf, unexpected, unlessStatus } from "./answer.ts";
import { where } from "./filters.ts";
import { passwordsInRuns, RUN_RECORDS } from "./run-passwords.ts";
import { SOAR_SETTINGS, type SoarSettings } from "./settings.ts";

export type Fields = Record<string, unknown>;
export type Row = Fields & { id: number };

export interface Page<Item = Row> {
  /** Of all matches, not of this page. */
  count: number;
  rows: Item[];
}

/** As SOAR would page them. A size of 0 is all. */
export function pageOf<Item>(rows: Item[], size: number, page: number): Page<Item> {
  return { count: rows.length, rows: size === 0 ? rows : rows.slice(page * size, (page + 1) * size) };
}

/** The containers that the caller may know of. */
export interface ContainerScope {
  labels?: string[];
  severities?: string[];
  isLimited: boolean;
  allows(container: { label?: string | null; severity?: string | null }): boolean;
}

interface Access {
  config: Config;
  scope: ContainerScope;
  credential?: string;
  /** Has the secrets in some data hidden wherever the answer quotes them. */
  conceal(data: unknown): number;
}

/** An operation's context fits. */
export interface Caller {
  outside(): Promise<Access>;
  readonly signal: AbortSignal;
  trace(line: string): void;
}

const PAGE_OF_ALL = 200;
const MAX_ROWS = 100_000;

const SETTINGS_FOR: Partial<Record<FailureKind, string>> = {
  tls: "The settings are SOAR_MCP_CA_BUNDLE and SOAR_MCP_FINGERPRINT.",
  timeout: "The setting is SOAR_MCP_TIMEOUT.",
};

/** Shared between calls, so that connections are reused and the bound on concurrency holds for all of them. */
const connections = new WeakMap<SoarSettings, HttpClient>();

export async function connectSoar(caller: Caller): Promise<SoarClient> {
  return new SoarClient(await caller.outside(), caller);
}

export class SoarClient {
  readonly settings: SoarSettings;
  readonly scope: ContainerScope;
  /** Without `/rest`. */
  readonly url: string;
  /** Its name in the config, if it has one. */
  readonly instance?: string;
  /** SOAR has accepted a change in this call. */
  hasWritten = false;
  private readonly http: HttpClient;
  private readonly headers: Record<string, string>;
  private readonly conceal: Access["conceal"];
  private readonly actionsByApp = new Map<number, Promise<Row[]>>();

  constructor(
    { config, scope, credential, conceal }: Access,
    private readonly caller: Caller,
  ) {
    this.settings = config.read(SOAR_SETTINGS);
    this.scope = scope;
    this.conceal = conceal;
    this.instance = config.instanceOf(SOAR_SETTINGS);
    const { url, token, username, password } = this.settings;
    if (!url) throw new InputError(whyNoSoar(config));
    this.url = url.replace(/(\/+rest)?\/*$/, "");
    this.http = connections.get(this.settings) ?? connectionTo(this.url, this.settings);
    connections.set(this.settings, this.http);

    const ownToken = credential ?? token;
    if (ownToken) {
      this.headers = { "ph-auth-token": ownToken };
    } else if (username && password) {
      const basic = Buffer.from(`${username}:${password}`).toString("base64");
      config.secrets.add(basic);
      this.headers = { authorization: `Basic ${basic}` };
    } else {
      throw new InputError(
        "SOAR needs a credential. Set SPLUNK_SOAR_API, or SPLUNK_SOAR_USERNAME and SPLUNK_SOAR_PASSWORD.",
      );
    }
  }

  /** Whatever SOAR answers: JSON of any shape, or text. */
  async send(method: "GET" | "POST" | "DELETE", path: string, query?: Query, json?: unknown): Promise<unknown> {
    const data = dataOf(await this.exchange({ method, path: `rest/${path}`, query, json }), { method, path });
    this.hasWritten ||= method !== "GET";
    // Here, so that no reader of runs can forget it.
    if (method === "GET" && RUN_RECORDS.test(path))
      this.conceal({ password: await passwordsInRuns(data, (app) => this.actionsOf(app)) });
    return data;
  }

  async get(path: string, query?: Query): Promise<Row> {
    const data = await this.send("GET", path, query);
    if (!isObject(data)) throw unexpected({ method: "GET", path }, "a JSON object");
    return data as Row;
  }

  async post(path: string, body: Fields): Promise<Fields> {
    const data = (await this.send("POST", path, undefined, body)) ?? {};
    if (!isObject(data)) throw unexpected({ method: "POST", path }, "a JSON object");
    return data;
  }

  /** Posts, and gives the id of what was made. */
  async create(path: string, body: Fields, idField = "id"): Promise<number> {
    const id = Number((await this.post(path, body))[idField]);
    if (!(id > 0)) throw unexpected({ method: "POST", path }, "the id of a new record");
    return id;
  }

  /** In id order, unless the query sorts. */
  async page(path: string, query: Query, size: number, page = 0): Promise<Page> {
    const data = await this.send("GET", path, { sort: "id", order: "asc", ...query, page_size: size, page });
    const { count, data: rows } = isObject(data) ? data : { data, count: undefined };
    const total = Number(count ?? (rows as unknown[])?.length);
    if (!Array.isArray(rows) || !rows.every(isObject) || !Number.isInteger(total))
      throw unexpected({ method: "GET", path }, "a list");
    return { count: Math.max(total, rows.length), rows: rows as Row[] };
  }

  async all(path: string, query: Query = {}): Promise<Row[]> {
    const { count, rows } = await this.page(path, query, PAGE_OF_ALL);
    if (count > MAX_ROWS) throw new InputError(`${path} has more than the limit of ${MAX_ROWS} rows. Filter it.`);
    const further = rows.length === 0 ? 0 : Math.ceil(count / rows.length) - 1;
    if (further > MAX_ROWS / PAGE_OF_ALL) throw unexpected({ method: "GET", path }, "a full page");
    const pages = await Promise.all(
      Array.from({ length: further }, (_, at) => this.page(path, query, PAGE_OF_ALL, at + 1)),
    );
    return [...rows, ...pages.flatMap((page) => page.rows)];
  }

  /** An export archive. */
  async archive(path: string): Promise<Buffer> {
    const response = await this.exchange({ path: `rest/${path}` });
    if (response.status === 200 && response.body[0] === 0x1f) return response.body;
    dataOf(response, { method: "GET", path });
    throw unexpected({ method: "GET", path }, "an archive");
  }

  /** What the editor's own endpoint knows of a playbook. Its graph may be empty. */
  async editorRecord(playbookId: number): Promise<Fields> {
    const asked = { method: "GET", path: `/coa/playbooks/${playbookId}` };
    const data = dataOf(await this.exchange({ path: asked.path }), asked);
    if (!isObject(data)) throw unexpected(asked, "a JSON object");
    return data;
  }

  private actionsOf(app: number): Promise<Row[]> {
    const read = async () => (await this.all("app_action", where({ app })).catch(unlessStatus(400, 403, 404))) ?? [];
    const actions = this.actionsByApp.get(app) ?? read();
    this.actionsByApp.set(app, actions);
    return actions;
  }

  private exchange(request: HttpRequest): Promise<HttpResponse> {
    const { caller, headers } = this;
    return this.http
      .request({ ...request, headers, signal: caller.signal, log: (line) => caller.trace(line) })
      .catch((error) => {
        const settings = error instanceof HttpError && SETTINGS_FOR[error.kind];
        throw settings ? new HttpError(error.kind, `${error.message} ${settings}`) : error;
      });
  }
}

function connectionTo(baseUrl: string, settings: SoarSettings): HttpClient {
  return new HttpClient({
    name: "SOAR",
    baseUrl,
    tls: {
      caFile: settings.ca_bundle,
      fingerprint: settings.fingerprint,
      insecure: !settings.verify_ssl,
      certFile: settings.client_cert,
      keyFile: settings.client_key,
    },
    proxy: settings.proxy,
    timeoutMs: settings.timeout * 1000,
    concurrency: settings.concurrency,
  });
}

function whyNoSoar(config: Access["config"]): string {
  const names = config.instancesWith(SOAR_SETTINGS);
  return names.length > 0
    ? hint`Choose a SOAR instance with --instance: ${names.join(", ")}. To have one chosen always, set default_instance in the config.`
    : hint`No SOAR is configured. Set SPLUNK_SOAR_URL and SPLUNK_SOAR_API, or try \`soarctl sandbox\`.`;
}
