import type { ProtocolEra, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio as serveEitherEra } from "@modelcontextprotocol/server/stdio";
import { whenAskedToStop } from "../platform/signals.ts";

/** The SDK drops the calls under way when its input ends. A script that pipes requests in still wants their answers. */
class PatientTransport extends StdioServerTransport {
  override _onstdinclose = () => {};

  override async close(): Promise<void> {
    await super.close();
    process.stdin.destroy();
  }
}

/** The client's first message decides the era. */
export function serveStdio(createServer: (era: ProtocolEra) => Server): { close(): Promise<void> } {
  const serving = serveEitherEra(({ era }) => createServer(era), { transport: new PatientTransport() });
  // Closing cancels the calls under way, which then tidy up outside and write their audit records.
  whenAskedToStop(() => void serving.close());
  return serving;
}
