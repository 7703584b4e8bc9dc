// The MCP server behind the guard. If it dies, the calls under way fail and the next one starts it again.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type ClientRequest,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import type { Variables } from "../platform/config-files.ts";
import { OutsideError } from "../platform/errors.ts";
import { VERSION } from "../platform/version.ts";
import type { BackendServer } from "./backend-file.ts";

/** The backend's own refusal of a request. Its words are as untrusted as a result's. */
export class BackendError extends OutsideError {}

/** A search may run for long. The client decides when to give up, and its cancellation is passed on. */
const CALL_TIMEOUT_MS = 24 * 3_600_000;
const PING_TIMEOUT_MS = 10_000;
const MAX_TOOL_PAGES = 100;

export class Backend {
  onToolsChanged?: () => void;
  private connection?: Promise<Client>;
  private listed?: Promise<Map<string, Tool>>;

  constructor(
    private readonly server: BackendServer,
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

  /** A request is sent once, since it may have been carried out even if no answer came. */
  async request<Schema extends z.ZodType>(request: ClientRequest, schema: Schema, options: RequestOptions = {}) {
    const client = await this.connected();
    try {
      return (await client.request(request, schema, { timeout: CALL_TIMEOUT_MS, ...options })) as z.output<Schema>;
    } catch (error) {
      if (options.signal?.aborted) throw new OutsideError("The call was cancelled.");
      if (error instanceof McpError && client.transport) throw new BackendError(error.message);
      await closeIfDead(client);
      throw new BackendError(`The backend gave no answer (${causeOf(error)}). It may have carried the call out.`);
    }
  }

  async offers(capability: "resources" | "prompts"): Promise<boolean> {
    return (await this.connected()).getServerCapabilities()?.[capability] !== undefined;
  }

  async close(): Promise<void> {
    await (await this.connection?.catch(() => undefined))?.close();
  }

  private async listTools(): Promise<Map<string, Tool>> {
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let pages = 0; pages === 0 || (cursor && pages < MAX_TOOL_PAGES); pages += 1) {
      const page = await this.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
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

  private async connect(): Promise<Client> {
    const client = new Client({ name: "soarctl-guard", version: VERSION });
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      this.listed = undefined;
      this.onToolsChanged?.();
    });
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
      const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
      // Beside the SDK's few defaults it gets the Splunk connection, and none of the guard's own secrets.
      const shared = Object.entries(this.variables).filter(([name]) => /^SPLUNK_(?!SOAR_)/.test(name));
      return new StdioClientTransport({
        command,
        args,
        cwd,
        env: { ...(Object.fromEntries(shared) as object), ...env },
      });
    }
    if (transport === "sse") {
      const { SSEClientTransport } = await import("@modelcontextprotocol/sdk/client/sse.js");
      return new SSEClientTransport(new URL(url), { requestInit: { headers } });
    }
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  }
}

async function closeIfDead(client: Client): Promise<void> {
  try {
    await client.ping({ timeout: PING_TIMEOUT_MS });
  } catch (error) {
    const isAlive =
      error instanceof McpError && [ErrorCode.MethodNotFound, ErrorCode.RequestTimeout].includes(error.code);
    if (!isAlive) await client.close();
  }
}

function causeOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error ? cause.message : message;
}
