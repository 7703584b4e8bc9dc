import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createServer, type Service } from "./server.ts";

export async function serveStdio(service: Service): Promise<void> {
  await createServer(service).connect(new StdioServerTransport());
}
