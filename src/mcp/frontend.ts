import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import type { Frontend } from "../gate/frontend.ts";
import { InputError } from "../platform/errors.ts";
import { printable } from "../platform/terminal.ts";
import type { Workspace } from "../platform/workspace.ts";

export type RequestExtra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** What one MCP request lends to the gate. `remarks` fills as the call goes. */
export function frontendOf(
  server: Server,
  extra: RequestExtra,
  workspace: Workspace,
): Frontend & { remarks: string[] } {
  const remarks: string[] = [];
  const progressToken = extra._meta?.progressToken;
  return {
    workspace,
    remarks,
    signal: extra.signal,
    remark: (text) => remarks.push(text),
    readStdin: () => Promise.reject(new InputError("-: a tool has no standard input. Name a file instead.")),
    progress(progress, total, message) {
      if (progressToken === undefined) return;
      // A client that has gone needs no progress.
      extra
        .sendNotification({ method: "notifications/progress", params: { progressToken, progress, total, message } })
        .catch(() => {});
    },
    async ask({ lines, timeoutMs }) {
      if (!server.getClientCapabilities()?.elicitation) return undefined;
      const decision = { type: "string" as const, title: "Your decision", enum: ["reject", "approve"] };
      const answer = await server
        .elicitInput(
          {
            message: printable(lines.join("\n")),
            requestedSchema: { type: "object", properties: { decision }, required: ["decision"] },
          },
          { signal: extra.signal, timeout: timeoutMs, relatedRequestId: extra.requestId },
        )
        .catch(() => undefined);
      // A dialog that was dismissed or failed is no answer, and the call stays held.
      if (!answer || answer.action === "cancel") return undefined;
      return answer.action === "accept" && answer.content?.decision === "approve";
    },
  };
}
