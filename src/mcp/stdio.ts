import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

export async function serveStdio(server: Server): Promise<void> {
  await server.connect(new StdioServerTransport());
  // Closing cancels the calls under way, which then tidy up outside and write their audit records.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void server.close());
}
