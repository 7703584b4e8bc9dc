// Over stateless HTTP a cancellation comes as a request of its own, to another server than the one that has the call.
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CancelledNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Caller } from "../gate/caller.ts";
import type { RequestExtra } from "../mcp/frontend.ts";

export class Cancellations {
  private readonly running = new Map<AbortController, string>();

  listen(server: Server, caller: Caller): void {
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) => {
      const [first, second] = [...this.running].filter(([, key]) => key === keyOf(caller, params.requestId));
      // Two clients of one caller may use the same id, and then nobody can tell which is meant.
      if (!second) first?.[0].abort();
    });
  }

  async during<Result>(caller: Caller, extra: RequestExtra, work: (signal: AbortSignal) => Promise<Result>) {
    const controller = new AbortController();
    const abort = () => controller.abort();
    extra.signal.addEventListener("abort", abort);
    this.running.set(controller, keyOf(caller, extra.requestId));
    try {
      return await work(controller.signal);
    } finally {
      this.running.delete(controller);
      // Closing a request that has been answered cancels nothing.
      extra.signal.removeEventListener("abort", abort);
    }
  }
}

function keyOf({ id }: Caller, requestId: unknown): string {
  return JSON.stringify([id, requestId]);
}
