// One message over HTTP and its answer, in either era. Each gets a server of its own, and closing the request cancels its call.
import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import {
  createMcpHandler,
  isLegacyRequest,
  type ProtocolEra,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Caller } from "../gate/caller.ts";

export type ServerFactory = (caller: Caller, era: ProtocolEra) => Server;

/** As it came, so any part may be missing or of another type. */
export type Message = {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; _meta?: { progressToken?: unknown } };
} | null;

/** The SDK sees no credential. */
const SHOWN_HEADERS = ["content-type", "mcp-protocol-version", "mcp-method", "mcp-name"];
const CANCELLED = { code: -32000, message: "The call was cancelled." };

export class Exchanges {
  /** Makes the server for a request of the new era. */
  private readonly openers = new WeakMap<Request, () => Server>();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => (this.openers.get(requestInfo as Request) as () => Server)(),
    { legacy: "reject" },
  );
  /** The old era's calls under way: how to cancel each, and whose request it is. */
  private readonly running = new Map<() => void, string>();

  constructor(private readonly createServer: ServerFactory) {}

  async answer(caller: Caller, message: Message, headers: Headers, response: ServerResponse): Promise<void> {
    const request = requestWith(headers);
    const open = (era: ProtocolEra) => {
      const server = this.createServer(caller, era);
      response.once("close", () => void server.close());
      return server;
    };
    if (await isLegacyRequest(request, message)) {
      if (message?.method === "notifications/cancelled") this.cancel(keyOf(caller, message.params?.requestId));
      const streams =
        message?.params?._meta?.progressToken !== undefined && headers.get("accept")?.includes("text/event-stream");
      const cancelled = this.whenCancelled(caller, message?.id, response);
      const answered = answerLegacy(open("legacy"), request, message, !streams);
      return send(await Promise.race([answered, cancelled]), response);
    }
    this.openers.set(request, () => open("modern"));
    return send(await this.modern.fetch(request, { parsedBody: message }), response);
  }

  /** In the old era a cancellation comes as a request of its own, to another server than the one that has the call. */
  private cancel(key: string): void {
    const [first, second] = [...this.running].filter(([, other]) => other === key);
    // Two clients of one caller may use the same id, and then nobody can tell which is meant.
    if (!second) first?.[0]();
  }

  private whenCancelled(caller: Caller, id: unknown, response: ServerResponse): Promise<Response> {
    return new Promise((resolve) => {
      if (id === undefined) return;
      const cancel = () =>
        response.headersSent ? response.destroy() : resolve(Response.json({ jsonrpc: "2.0", id, error: CANCELLED }));
      this.running.set(cancel, keyOf(caller, id));
      response.once("close", () => this.running.delete(cancel));
    });
  }
}

function keyOf({ id }: Caller, requestId: unknown): string {
  return `${typeof requestId} ${typeof requestId === "object" ? "" : requestId}\n${id}`;
}

function requestWith(headers: Headers): Request {
  // So a client that accepts only JSON is served too.
  const shown: Record<string, string> = { accept: "application/json, text/event-stream" };
  for (const name of SHOWN_HEADERS) {
    const value = headers.get(name);
    if (value !== null) shown[name] = value;
  }
  return new Request("http://localhost/mcp", { method: "POST", headers: shown });
}

/** The SDK's own handler always answers the old era with a stream, which a plain script cannot read. */
async function answerLegacy(server: Server, request: Request, message: Message, inJson: boolean): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: inJson });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody: message });
}

async function send(answer: Response, response: ServerResponse): Promise<void> {
  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  if (answer.body && answer.headers.get("content-type")?.startsWith("text/event-stream"))
    await pipeline(answer.body, response);
  else response.end(await answer.text());
}
