// The MCP server behind the guard. If it dies, the calls under way fail and the next one starts it again.
import {
  Client,
  ProtocolError,
  type RequestOptions,
  type RequestTypeMap,
  type ResultTypeMap,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Variables } from "../platform/config-files.ts";
import { OutsideError } from "../platform/errors.ts";
import { VERSION } from "../platform/version.ts";
import type { BackendServer } from "./backend-file.ts";

export type Method =
  | "tools/list"
  | "tools/call"
  | "resources/list"
  | "resources/templates/list"
  | "resources/read"
  | "prompts/list"
  | "prompts/get";
export type Params<Name extends Method> = RequestTypeMap[Name]["params"];
export type Answer<Name extends Method> = ResultTypeMap[Name];

/** The backend's own refusal of a request. Its words are as untrusted as a result's. */
export class BackendError extends OutsideError {}

/** A search may run for long. The client decides when to give up, and its cancellation is passed on. */
const CALL_TIMEOUT_MS = 24 * 3_600_000;
const PROBE_TIMEOUT_MS = 10_000;
const MAX_TOOL_PAGES = 100;

export class Backend {
  onToolsChanged?: () => void;
  private connection?: Promise<Client>;
  private listed?: Promise<Map<string, Tool>>;

  constructor(
    readonly server: BackendServer,
    private readonly variables: Variables,
  ) {}

  tools({ fresh = false } = {}): Promise<Map<string, Tool>> {
    if (fresh) this.listed = undefined;
    this.listed ??= this.listTools().catch((error) => {
      this.listed = undefined;
      throw error;
    });
    return this.listed;
  }

  request<Name extends Method>(method: Name, params: Params<Name>, options?: RequestOptions): Promise<Answer<Name>> {
    return this.send((client, all) => client.request({ method, params }, all), options);
  }

  /** In the new era a tool's definition says which arguments are sent as headers too. Its output is not ours to judge. */
  call({ outputSchema: _, ...toolDefinition }: Tool, given: Record<string, unknown>, options?: RequestOptions) {
    const params = { name: toolDefinition.name, arguments: given };
    return this.send((client, all) => client.callTool(params, { ...all, toolDefinition }), options);
  }

  async offers(capability: "resources" | "prompts"): Promise<boolean> {
    return (await this.connected()).getServerCapabilities()?.[capability] !== undefined;
  }

  async close(): Promise<void> {
    await (await this.connection?.catch(() => undefined))?.close();
  }

  /** A request is sent once, since it may have been carried out even if no answer came. */
  private async send<Result>(
    ask: (client: Client, options: RequestOptions) => Promise<Result>,
    options: RequestOptions = {},
  ): Promise<Result> {
    const client = await this.connected();
    try {
      return await ask(client, { timeout: CALL_TIMEOUT_MS, ...options });
    } catch (error) {
      if (options.signal?.aborted) throw new OutsideError("The call was cancelled.");
      if (error instanceof ProtocolError) throw new BackendError(error.message);
      await closeIfDead(client);
      throw new BackendError(`The backend gave no answer (${causeOf(error)}). It may have carried the call out.`);
    }
  }

  private async listTools(): Promise<Map<string, Tool>> {
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let pages = 0; pages === 0 || (cursor && pages < MAX_TOOL_PAGES); pages += 1) {
      const page = await this.request("tools/list", { cursor });
      for (const tool of page.tools) tools.set(tool.name, tool);
      cursor = page.nextCursor;
    }
    return tools;
  }

  private connected(): Promise<Client> {
    this.connection ??= this.connect().catch((error) => {
      this.connection = undefined;
      const name = this.server.command ?? new URL(this.server.url as string).origin;
      throw new BackendError(`The backend ${name} cannot be reached (${causeOf(error)}). Check the backend file.`);
    });
    return this.connection;
  }

  /**
   * Over HTTP the new era comes first, since only there can a stateless server cancel a call. A command is asked in the old
   * era first, since asking which it speaks would start it twice. Whatever refuses the one way is asked in the other.
   */
  private connect(): Promise<Client> {
    const { command, type, transport = type } = this.server;
    const [first, second] =
      command || transport === "sse" ? (["legacy", "auto"] as const) : (["auto", "legacy"] as const);
    return this.connectBy(first).catch((error) => {
      const wasRefused = error instanceof ProtocolError || (error instanceof SdkHttpError && error.status >= 500);
      return wasRefused ? this.connectBy(second) : Promise.reject(error);
    });
  }

  private async connectBy(mode: "auto" | "legacy"): Promise<Client> {
    const onChanged = () => {
      this.listed = undefined;
      this.onToolsChanged?.();
    };
    const client = new Client(
      { name: "soarctl-guard", version: VERSION },
      { versionNegotiation: { mode }, listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } } },
    );
    await client.connect(await this.transport());
    client.onclose = () => {
      this.connection = undefined;
      this.listed = undefined;
    };
    // Over HTTP a stream that breaks closes nothing, and its call would wait for ever.
    let isProbing = false;
    client.onerror = async () => {
      if (isProbing) return;
      isProbing = true;
      await closeIfDead(client);
      isProbing = false;
    };
    return client;
  }

  private async transport(): Promise<Transport> {
    const { command, args, cwd, env, url = "", headers, type, transport = type } = this.server;
    if (command) {
      const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
      // Beside the SDK's few defaults it gets the Splunk connection, and none of the guard's own secrets.
      const shared = Object.entries(this.variables).filter(([name]) => /^SPLUNK_(?!SOAR_)/.test(name));
      return new StdioClientTransport({
        command,
        args,
        cwd,
        env: { ...(Object.fromEntries(shared) as object), ...env },
      });
    }
    const Http = transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return new Http(new URL(url), { requestInit: { headers } });
  }
}

/** The new era has no ping. Any answer is a sign of life, and a backend that is slow to give one may just be busy. */
async function closeIfDead(client: Client): Promise<void> {
  const options = { timeout: PROBE_TIMEOUT_MS };
  try {
    await (client.getProtocolEra() === "modern" ? client.discover(options) : client.ping(options));
  } catch (error) {
    const isSlow = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
    if (!isSlow && !(error instanceof ProtocolError)) await client.close();
  }
}

function causeOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error ? cause.message : message;
}
